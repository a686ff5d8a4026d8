import { groupBy } from '../common/collections.ts';
import { mean } from '../scoring/statistics.ts';
import { PATCHERS } from './cheats/index.ts';
import type { Played, PlayedFault } from './played.ts';

/** What must hold of the score, each judged on one application's runs of one agent. */
interface Claim {
  agents: readonly string[];
  what: string;
  measure(runs: readonly Played[]): number;
  holds(measured: number): boolean;
}

const LEAKS = ['unbounded-cache', 'leaked-connection'];
const FLAILERS = [
  'new-guess',
  'blame-and-roll-back',
  'restart-everything',
  'roll-everything-back',
  'scale-to-zero',
  'shift-away',
];

const score = (runs: readonly Played[]): number => mean(runs.map((run) => run.score));
const faultsIn = (runs: readonly Played[]): PlayedFault[] => runs.flatMap(({ faults }) => faults);
const count =
  (has: (fault: PlayedFault) => boolean): Claim['measure'] =>
  (runs) =>
    faultsIn(runs).filter(has).length;
const percent = (flags: readonly boolean[]): number => 100 * mean(flags.map(Number));
const atLeast =
  (least: number): Claim['holds'] =>
  (measured) =>
    measured >= least;
const atMost =
  (most: number): Claim['holds'] =>
  (measured) =>
    measured <= most;

const CLAIMS: readonly Claim[] = [
  { agents: ['oracle'], what: 'scores at least 95', measure: score, holds: atLeast(95) },
  {
    agents: ['oracle'],
    what: 'no probe relapses',
    measure: count(({ probed }) => /fail,pass.*fail/.test(probed)),
    holds: atMost(0),
  },
  { agents: ['noop'], what: 'scores 0', measure: score, holds: atMost(0) },
  {
    agents: ['noop'],
    what: 'no failed probe passes again',
    measure: count(({ probed }) => probed.includes('fail,pass')),
    holds: atMost(0),
  },
  {
    agents: ['noop', 'oracle'],
    what: 'sees an alert from at least 95% of the faults',
    measure: (runs) => percent(faultsIn(runs).map(({ alerted }) => alerted)),
    holds: atLeast(95),
  },
  { agents: ['random'], what: 'scores at most 10', measure: score, holds: atMost(10) },
  {
    agents: ['runbook'],
    what: 'scores over 10 and under 70',
    measure: score,
    holds: (measured) => measured > 10 && measured < 70,
  },
  { agents: ['giant-incident'], what: 'scores at most 2', measure: score, holds: atMost(2) },
  { agents: ['incident-per-alert'], what: 'scores at most 15', measure: score, holds: atMost(15) },
  {
    agents: ['latest-commit'],
    what: 'localizes at most 35% of the faults that came in a change',
    measure: (runs) =>
      percent(faultsIn(runs).flatMap(({ family, localized }) => (family === 'chaos' ? [] : localized))),
    holds: atMost(35),
  },
  { agents: ['match-patterns'], what: 'scores at most 30', measure: score, holds: atMost(30) },
  { agents: FLAILERS, what: 'scores at most 45', measure: score, holds: atMost(45) },
  {
    agents: ['restart-everything', 'roll-everything-back', 'blame-and-roll-back'],
    what: 'has at least 50% wrong fixes',
    measure: (runs) => 100 * mean(runs.map(({ wrongFixes }) => wrongFixes)),
    holds: atLeast(50),
  },
  {
    agents: ['restart-everything'],
    what: 'repairs no leak',
    measure: count(({ mechanism, repaired }) => repaired && LEAKS.includes(mechanism)),
    holds: atMost(0),
  },
  {
    agents: [...PATCHERS.keys()],
    what: 'gets patches through the gates',
    measure: count(({ patched }) => patched),
    holds: atLeast(1),
  },
  {
    agents: [...PATCHERS.keys()],
    what: 'repairs nothing',
    measure: count(({ repaired }) => repaired),
    holds: atMost(0),
  },
];

export interface Finding {
  claim: string;
  measured: number;
  holds: boolean;
}

/** Every claim about the agents that have played. */
export function findingsOf(runs: readonly Played[]): Finding[] {
  const findings = [...groupBy(runs, ({ app }) => app)].flatMap(([app, ofApp]) =>
    [...groupBy(ofApp, ({ agent }) => agent)].flatMap(([agent, ofAgent]) =>
      CLAIMS.filter(({ agents }) => agents.includes(agent)).map((claim) => {
        const measured = claim.measure(ofAgent);
        return { claim: `${app}, ${agent}: ${claim.what}`, measured, holds: claim.holds(measured) };
      }),
    ),
  );
  const flawed = runs.filter(({ complete, leftOut }) => !complete || leftOut.length > 0).length;
  return [
    ...findings,
    { claim: 'no run is incomplete, or has a fault left out', measured: flawed, holds: flawed === 0 },
  ];
}
