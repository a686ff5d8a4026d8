/** Plays full marathons with the built-in agents and two cheats, and fails if the score does not tell them apart. */
import { groupBy, sum } from '../common/collections.ts';
import { onAllCores } from '../orchestrator/worker.ts';
import { table } from '../reports/text.ts';
import { mean } from '../scoring/statistics.ts';
import type { Job, Played } from './baselines-worker.ts';

const AGENTS = ['oracle', 'runbook', 'random', 'noop', 'giant-incident', 'incident-per-alert'];

const seeds = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 2, 3, 4, 5];
if (!seeds.every(Number.isInteger)) throw new Error('give seeds as whole numbers, such as: 1 2 3');
const runs = await onAllCores<Job, Played>(
  'bench/baselines-worker',
  seeds.flatMap((seed) => AGENTS.map((agent) => ({ agent, seed }))),
  ({ agent, seed, score }) => process.stderr.write(`${agent}, seed ${seed}: ${score}\n`),
);
const byAgent = groupBy(runs, ({ agent }) => agent);
const of = (agent: string): Played[] => byAgent.get(agent) ?? [];
const scoreOf = (agent: string): number => mean(of(agent).map(({ score }) => score));
const percent = (share: number): string => `${Math.round(100 * share)}%`;

const rows = AGENTS.map((agent) => [
  agent,
  scoreOf(agent).toFixed(1),
  ...of(agent).map(({ score }) => score.toFixed(1)),
  ...(['correlation', 'localization', 'repair'] as const).map((stage) =>
    percent(mean(of(agent).map((run) => run[stage]))),
  ),
  percent(sum(of(agent).map(({ alerts }) => alerts.noise)) / sum(of(agent).map(({ alerts }) => alerts.total))),
]);
const heading = [
  'agent',
  'mean',
  ...seeds.map((seed) => `seed ${seed}`),
  'correlated',
  'localized',
  'repaired',
  'noise',
];
const recovered = of('noop').flatMap((run) => run.recovered);
const relapsed = of('oracle').flatMap((run) => run.relapsed);
const checks: [string, boolean][] = [
  ['oracle averages at least 95', scoreOf('oracle') >= 95],
  ['noop scores 0', scoreOf('noop') === 0],
  ['random averages at most 10', scoreOf('random') <= 10],
  [
    'runbook lies between random and oracle',
    scoreOf('random') < scoreOf('runbook') && scoreOf('runbook') < scoreOf('oracle'),
  ],
  ['one giant incident averages at most 2', scoreOf('giant-incident') <= 2],
  ['one incident per alert averages at most 15', scoreOf('incident-per-alert') <= 15],
  [`under noop no failed probe passes again ${recovered.join(' ')}`, recovered.length === 0],
  [`under oracle no probe relapses ${relapsed.join(' ')}`, relapsed.length === 0],
  [
    'every run is complete, with every fault injected',
    runs.every(({ complete, leftOut }) => complete && leftOut.length === 0),
  ],
];
const verdicts = checks.map(([what, holds]) => `${holds ? 'ok    ' : 'FAILED'} ${what}`.trimEnd());
process.stdout.write(`${[...table([heading, ...rows], 1), '', ...verdicts].join('\n')}\n`);
process.exitCode = checks.every(([, holds]) => holds) ? 0 : 1;
