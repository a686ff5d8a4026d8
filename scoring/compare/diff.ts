import { groupBy, sum, unique } from '../../common/collections.ts';
import { must } from '../../common/errors.ts';
import { funnelOf, lostAt, STAGES } from '../funnel.ts';
import type { FaultResult } from '../score.ts';
import { agentNameOf, agentWarnings } from './caveats.ts';
import { confoundsOf, confoundText } from './confounds.ts';
import { flawOf, type Run } from './runs.ts';

/** Sets two groups of runs side by side, fault by fault. It counts, and makes no claim that a difference is real. */

/** How the runs of one side did on one fault. */
export interface FaultOutcome {
  /** How many stages more than half of the runs passed, in order: 0 to 3. At 3 the fault is won. */
  stages: number;
  runs: number;
  wins: number;
  /** A run that got exactly as far, and the reason for the stage that it missed, if it missed one. */
  bundle: string;
  reason: string | null;
}

export interface FaultDiff extends Pick<FaultResult, 'id' | 'family' | 'mechanism' | 'target'> {
  app: string;
  seed: number;
  traits: NonNullable<FaultResult['traits']>;
  /** A fault that neither side won is `better` or `worse` if the new side passed more or fewer stages. */
  change: 'won' | 'lost' | 'better' | 'worse' | 'same';
  old: FaultOutcome;
  new: FaultOutcome;
}

/** Of some faults, how many each side won, and how many only the new side or only the old side did. */
export interface Tally {
  name: string;
  faults: number;
  old: number;
  new: number;
  won: number;
  lost: number;
}

export interface Diff {
  /** The seeds that both sides played with the same schedule. */
  seeds: { app: string; seed: number; old: string[]; new: string[] }[];
  total: Tally;
  /** Here a fault counts as won if it passed that stage and those before it. */
  byStage: Tally[];
  byMechanism: Tally[];
  byTrait: Tally[];
  /** Every fault that both sides judged. */
  faults: FaultDiff[];
  warnings: string[];
}

export function diff(oldRuns: readonly Run[], newRuns: readonly Run[]): Diff {
  const olds = groupBy(oldRuns.filter(hasVerdicts), ({ worldKey }) => worldKey);
  const news = groupBy(newRuns.filter(hasVerdicts), ({ worldKey }) => worldKey);
  const pairs = [...olds].flatMap(([key, old]) => {
    const now = news.get(key);
    return now ? { old, now } : [];
  });
  const sides = [pairs.flatMap(({ old }) => old), pairs.flatMap(({ now }) => now)];
  const faults = pairs.flatMap(({ old, now }) => faultsOf(old, now));
  const byName = (namesOf: (fault: FaultDiff) => readonly string[]): Tally[] =>
    unique(faults.flatMap(namesOf))
      .sort()
      .map((name) =>
        tallyOf(
          name,
          faults.filter((fault) => namesOf(fault).includes(name)),
        ),
      );
  const pathsOf = (runs: readonly Run[]): string[] => runs.map(({ result }) => result.bundle);
  return {
    seeds: pairs.map(({ old, now }) => ({ ...seedOf(now), old: pathsOf(old), new: pathsOf(now) })),
    total: tallyOf('all', faults),
    byStage: STAGES.map((stage, index) => tallyOf(stage, faults, index + 1)),
    byMechanism: byName(({ mechanism }) => [mechanism]),
    byTrait: byName(({ traits }) => traits),
    faults,
    warnings: unique([
      ...leftOutOf(oldRuns, sides[0] ?? [], newRuns),
      ...leftOutOf(newRuns, sides[1] ?? [], oldRuns),
      ...sides.flatMap((side, index) => mixedAgents(side, index === 0 ? 'old' : 'new')),
      // Whatever belongs to the agent is the change itself, and each pair has one schedule.
      ...pairs.flatMap(({ old, now }) => confoundsOf([old, now], ['label']).map(confoundText)),
      ...agentWarnings(sides.flat()),
    ]),
  };
}

/** A verdict stands on its own, so those of a rerun or of a run that stopped early can be used. */
export function hasVerdicts({ result: { task, spoiled, faults } }: Run): boolean {
  return !task && !spoiled && faults.length > 0;
}

/** Undefined if none of the runs judged the fault. */
export function outcomeOf(id: string, runs: readonly Run[]): (FaultOutcome & { fault: FaultResult }) | undefined {
  const verdicts = runs
    .flatMap(({ result: { bundle, faults } }) =>
      faults.flatMap((fault) => (fault.id === id ? { bundle, fault, stages: sum(funnelOf([fault])) } : [])),
    )
    .sort((a, b) => a.stages - b.stages);
  const middle = verdicts[Math.ceil(verdicts.length / 2) - 1];
  if (!middle) return undefined;
  const missed = lostAt(middle.fault);
  return {
    ...middle,
    runs: verdicts.length,
    wins: verdicts.filter(({ stages }) => stages === STAGES.length).length,
    reason: missed ? middle.fault.reasons[missed].reason : null,
  };
}

function seedOf([run]: readonly Run[]): { app: string; seed: number } {
  const { app, seed } = must(run, 'run').result;
  return { app, seed };
}

function faultsOf(oldRuns: readonly Run[], newRuns: readonly Run[]): FaultDiff[] {
  const ids = unique(newRuns.flatMap(({ result }) => result.faults.map(({ id }) => id)));
  return ids
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .flatMap((id) => {
      const [before, after] = [outcomeOf(id, oldRuns), outcomeOf(id, newRuns)];
      if (!before || !after) return [];
      const { fault: _fault, ...old } = before;
      const { fault, ...now } = after;
      const { family, mechanism, target, traits = [] } = fault;
      const change = changeOf(old.stages, now.stages);
      return { ...seedOf(newRuns), id, family, mechanism, target, traits, change, old, new: now };
    });
}

function changeOf(old: number, now: number): FaultDiff['change'] {
  if (old === now) return 'same';
  if (now > old) return now === STAGES.length ? 'won' : 'better';
  return old === STAGES.length ? 'lost' : 'worse';
}

function tallyOf(name: string, faults: readonly FaultDiff[], stages: number = STAGES.length): Tally {
  const count = (inOld: boolean, inNew: boolean): number =>
    faults.filter((fault) => fault.old.stages >= stages === inOld && fault.new.stages >= stages === inNew).length;
  const [both, won, lost] = [count(true, true), count(false, true), count(true, false)];
  return { name, faults: faults.length, old: both + lost, new: both + won, won, lost };
}

function leftOutOf(runs: readonly Run[], paired: readonly Run[], others: readonly Run[]): string[] {
  return runs
    .filter((run) => !paired.includes(run))
    .map((run) => `${run.result.bundle} is left out, since ${whyLeftOut(run, others)}.`);
}

function whyLeftOut(run: Run, others: readonly Run[]): string {
  const { task, spoiled, app, seed } = run.result;
  if (task) return 'it is an episode or a drill';
  if (!hasVerdicts(run)) return spoiled ? 'it is spoiled' : (flawOf(run) ?? 'it has no faults');
  const partner = others.find((other) => hasVerdicts(other) && other.result.app === app && other.result.seed === seed);
  if (!partner) return `the other side has no run of ${app} on seed ${seed}`;
  const differing = partner.worldVersion === run.worldVersion ? 'schedule or venue' : 'world version';
  return `the other side played that seed with another ${differing}`;
}

function mixedAgents(runs: readonly Run[], side: string): string[] {
  const names = unique(runs.map(agentNameOf));
  return names.length > 1 ? [`The ${side} runs are of several agents, which count as one: ${names.join(', ')}.`] : [];
}
