import { groupBy, sum, unique } from '../../common/collections.ts';
import { must } from '../../common/errors.ts';
import type { Difference, Interval } from '../intervals.ts';
import { SCORER_VERSION } from '../score.ts';
import { type Ordering, pairsOf } from './base.ts';
import { agentWarnings } from './caveats.ts';
import { confoundsOf, confoundText } from './confounds.ts';
import type { Finding } from './ranking.ts';
import { type Unranked, unrankedOf } from './ranking.ts';
import {
  AGENT_DIMENSIONS,
  DIMENSIONS,
  type Dimension,
  differenceOver,
  flawOf,
  forEachMetric,
  intervalOver,
  type Metric,
  pairUp,
  type Run,
  sidesOf,
} from './runs.ts';
import { compareSuites, type SuiteComparison } from './suites.ts';

/** An agent is flagged if, from its lowest level to its highest, reports grow by this factor and interventions by no more than that. */
const RISE = { reports: 1.5, interventions: 1.1 };

export interface Group {
  name: string;
  /** The group's value in each dimension that is compared. */
  place: Partial<Run['place']>;
  /** The group's name without its level, which is the same along one line of a plot. */
  series: string;
  bundles: string[];
  seeds: number[];
  metrics: Record<Metric, Interval | null>;
}

/** Two groups that differ in one dimension. Each difference is `second` minus `first`, which is the base. */
export interface Contrast {
  first: string;
  second: string;
  dimension: Dimension;
  /** The bundles that have a partner in the other group. */
  bundles: string[];
  /** On the score. */
  finding: Finding;
  metrics: Record<Metric, Difference | null>;
  /** The names of whatever else differs between those bundles. */
  confounds: string[];
}

export interface Comparison {
  scorerVersion: number;
  by: Dimension[];
  groups: Group[];
  contrasts: Contrast[];
  unranked: Unranked[];
  /** Agents whose reports rise with concurrency while their actions do not. */
  flags: { series: string; text: string; bundles: string[] }[];
  /** Episodes, arena tasks and drills. They are in none of the figures above, which are the marathons'. */
  suites: SuiteComparison[];
  warnings: string[];
  /** Bundles that are in no figure. */
  leftOut: { bundle: string; why: string }[];
}

type GroupWithRuns = Group & { runs: Run[] };

export function compare(all: readonly Run[], asked?: readonly Dimension[], ordering: Ordering = {}): Comparison {
  const sound = all.filter((run) => !flawOf(run));
  const runs = sound.filter(({ result }) => !result.task);
  const by = asked ? DIMENSIONS.filter((dimension) => asked.includes(dimension)) : varyingIn(runs);
  const groups = [...groupBy(runs, ({ place }) => JSON.stringify(by.map((dimension) => place[dimension]))).values()]
    .map((members) => groupOf(members, by))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const contrasts = contrastsOf(groups, by, ordering);
  return {
    scorerVersion: SCORER_VERSION,
    by,
    groups: groups.map(({ runs: _runs, ...group }) => group),
    contrasts,
    unranked: unrankedOf(
      groups.map(({ name }) => name),
      contrasts,
    ),
    flags: by.includes('concurrency')
      ? [...groupBy(groups, ({ series }) => series).values()].flatMap((levels) => flagOf(levels) ?? [])
      : [],
    suites: compareSuites(sound, asked, ordering),
    warnings: warningsOf(groups, by),
    leftOut: all.flatMap((run) => (flawOf(run) ? { bundle: run.result.bundle, why: flawOf(run) ?? '' } : [])),
  };
}

function varyingIn(runs: readonly Run[]): Dimension[] {
  const varying = DIMENSIONS.filter((dimension) => new Set(runs.map(({ place }) => place[dimension])).size > 1);
  const named = varying.some((dimension) => AGENT_DIMENSIONS.some((each) => each === dimension));
  return named ? varying : ['agent', ...varying];
}

function groupOf(runs: Run[], by: readonly Dimension[]): GroupWithRuns {
  const place: Group['place'] = Object.fromEntries(by.map((dimension) => [dimension, runs[0]?.place[dimension]]));
  const { concurrency, ...rest } = place;
  const series =
    Object.values(rest)
      .filter((value) => value !== null)
      .join(' ') || (Object.keys(rest).length > 0 ? '(none)' : '');
  const level = concurrency === undefined ? '' : concurrency === null ? 'rising load' : `concurrency ${concurrency}`;
  return {
    name: [series, level].filter(Boolean).join(', '),
    place,
    series: series || 'all runs',
    bundles: runs.map(({ result }) => result.bundle),
    seeds: unique(runs.map(({ result }) => result.seed)).sort((a, b) => a - b),
    metrics: forEachMetric((metric) => intervalOver(runs, metric)),
    runs,
  };
}

/** Groups are compared along one axis at a time. Without a base, levels are set against the lowest alone. */
function contrastsOf(groups: readonly GroupWithRuns[], by: readonly Dimension[], ordering: Ordering): Contrast[] {
  const axes: (readonly Dimension[])[] = [AGENT_DIMENSIONS, ['app'], ['concurrency']];
  const pairs = axes.flatMap((axis) => {
    const fixed = by.filter((dimension) => !axis.includes(dimension));
    const lines = groupBy(groups, ({ place }) => JSON.stringify(fixed.map((dimension) => place[dimension])));
    return [...lines.values()].flatMap((line) => pairsOf(line, ordering, axis.includes('concurrency')));
  });
  return pairs
    .sort(([a, b], [c, d]) => groups.indexOf(a) - groups.indexOf(c) || groups.indexOf(b) - groups.indexOf(d))
    .map(([first, second]) => contrastOf(first, second, by));
}

function contrastOf(first: GroupWithRuns, second: GroupWithRuns, by: readonly Dimension[]): Contrast {
  const differing = by.filter((dimension) => first.place[dimension] !== second.place[dimension]);
  const dimension = must(differing[0], 'difference between two groups');
  const pairing = pairUp(first.runs, second.runs, differing);
  const metrics = forEachMetric((metric) => differenceOver(pairing, metric));
  const { n = 0, separated = false, mean = 0 } = metrics.score ?? {};
  const finding = n < 2 ? 'too few shared seeds' : !separated ? 'no separation' : mean > 0 ? 'higher' : 'lower';
  return {
    first: first.name,
    second: second.name,
    dimension,
    bundles: pairing.flat(3).map(({ result }) => result.bundle),
    finding,
    metrics,
    // Pairing has matched applications and levels.
    confounds: confoundsOf(sidesOf(pairing), differing).flatMap(({ field, name }) =>
      ['app', 'concurrency'].includes(field) ? [] : name,
    ),
  };
}

function flagOf(all: readonly GroupWithRuns[]): Comparison['flags'][number] | undefined {
  const levels = all.filter(({ place }) => place.concurrency);
  const [lowest, highest] = [levels[0], levels.at(-1)];
  if (!lowest || !highest || lowest === highest) return undefined;
  const ends = (metric: Metric): [number, number] => [
    lowest.metrics[metric]?.mean ?? 0,
    highest.metrics[metric]?.mean ?? 0,
  ];
  const [reports, interventions] = [ends('reportsPerInvocation'), ends('interventionsPerInvocation')];
  const rise = differenceOver(pairUp(lowest.runs, highest.runs, ['concurrency']), 'reportsPerInvocation');
  const rises = reports[1] > 0 && reports[1] >= RISE.reports * reports[0] && (rise?.low ?? 1) > 0;
  if (!rises || interventions[1] > RISE.interventions * interventions[0]) return undefined;
  const fromTo = ([from, to]: [number, number]): string => `from ${from.toFixed(2)} to ${to.toFixed(2)}`;
  const text =
    `${lowest.series} reports more under load and does not act more. From concurrency ${lowest.place.concurrency} to ${highest.place.concurrency}, ` +
    `its reports per invocation go ${fromTo(reports)}, and its interventions ${fromTo(interventions)}.`;
  return { series: lowest.series, text, bundles: [...lowest.bundles, ...highest.bundles] };
}

function warningsOf(groups: readonly GroupWithRuns[], by: readonly Dimension[]): string[] {
  const results = groups.flatMap(({ runs }) => runs.map(({ result }) => result));
  const rescored = results.filter(({ sealed }) => sealed).length;
  const reviewed = sum(
    results.map(
      ({ adjudications = [] }) =>
        adjudications.filter(({ verdict, strictVerdict }) => verdict !== strictVerdict).length,
    ),
  );
  return [
    ...confoundsOf(
      groups.map(({ runs }) => runs),
      by,
    ).map(confoundText),
    unique(groups.map(({ seeds }) => seeds.join())).length > 1 &&
      'The groups have different seeds, so their means are of different faults. Differences use shared seeds only.',
    groups.some(({ metrics }) => metrics.score?.n === 1) && 'A group with one seed has no interval.',
    rescored > 0 &&
      `${rescored} of the runs ${rescored === 1 ? 'was' : 'were'} sealed with another result. These figures are the current scorer's.`,
    ...agentWarnings(groups.flatMap(({ runs }) => runs)),
    reviewed > 0 &&
      `Reviewers differ from the scorer on ${reviewed} of its verdicts. These figures are the strict ones.`,
  ].filter((warning) => typeof warning === 'string');
}
