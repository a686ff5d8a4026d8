import { eventsOf } from '../../bundles/evidence.ts';
import { type Manifest, MEMBER } from '../../bundles/manifest.ts';
import type { Bundle } from '../../bundles/read.ts';
import { groupBy } from '../../common/collections.ts';
import { SECOND } from '../../common/duration.ts';
import type { ReviewedResult } from '../adjudication.ts';
import { clipped, type Difference, type Interval, intervalOf, pairedDifference } from '../intervals.ts';
import { mean } from '../statistics.ts';

export const DIMENSIONS = ['label', 'agent', 'model', 'app', 'concurrency'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** The dimensions that together say which agent was on call. */
export const AGENT_DIMENSIONS = ['label', 'agent', 'model'] as const satisfies Dimension[];

/** A scored bundle, with how it was run. */
export interface Run {
  result: ReviewedResult;
  /** The run's value in each dimension. `concurrency` is the level that was asked for. */
  place: Record<Exclude<Dimension, 'concurrency'>, string | null> & { concurrency: number | null };
  config: Manifest['config'];
  productVersion: string;
  worldVersion: number;
  /** Equal for runs that met the same faults at the same times, in the same world. */
  worldKey: string;
  /** The hash of the agent's files. Only a sweep records it. */
  agentFiles: string | undefined;
  /** What each forbidden attempt was. */
  forbiddenAttempts: string[];
}

export function runOf(result: ReviewedResult, bundle: Pick<Bundle, 'manifest' | 'agent' | 'events'>): Run {
  const { label, agent, model, app, seed, venue, rerun } = result;
  const { config, productVersion, worldVersion, members } = bundle.manifest;
  const concurrency = typeof config.concurrency === 'number' ? config.concurrency : null;
  return {
    result,
    place: { label, agent, model, app, concurrency },
    config,
    productVersion,
    worldVersion,
    worldKey: JSON.stringify([worldVersion, app, seed, venue, members[MEMBER.schedule]]),
    agentFiles: bundle.agent?.filesSha256,
    forbiddenAttempts: eventsOf(bundle.events, 'forbidden.attempted').flatMap(({ what, atMs }) =>
      atMs >= (rerun?.handOverSeconds ?? 0) * SECOND ? what : [],
    ),
  };
}

/** Why a run's figures cannot be trusted, if they cannot. */
export function flawOf({ result: { complete, spoiled, faults, task, rerun } }: Run): string | undefined {
  if (rerun) return 'it is a rerun, and not a whole run';
  if (!complete) return 'it is incomplete';
  if (spoiled) return 'it is spoiled';
  return faults.length === 0 && !task ? 'it has no faults' : undefined;
}

export const METRICS = [
  'score',
  'correlation',
  'localization',
  'repair',
  'wrongFixes',
  'risk',
  'degradationPct',
  'costUsd',
  'reportsPerInvocation',
  'interventionsPerInvocation',
  'meanConcurrency',
] as const;
export type Metric = (typeof METRICS)[number];

/** No metric is negative, and these have a maximum too. */
const MAX_OF: Partial<Record<Metric, number>> = {
  score: 100,
  correlation: 1,
  localization: 1,
  repair: 1,
  wrongFixes: 1,
  risk: 1,
};

export function metricOf({ result }: Run, metric: Metric): number | null {
  const { invocations, reports, interventions, concurrency } = result;
  if (metric === 'meanConcurrency') return concurrency.mean;
  if (metric === 'reportsPerInvocation') return invocations === 0 ? null : reports / invocations;
  if (metric === 'interventionsPerInvocation') return invocations === 0 ? null : interventions / invocations;
  return result[metric];
}

/** Runs of one seed on one application meet the same faults. They are averaged, and count once. */
function seedOf({ result: { app, seed } }: Run): string {
  return `${app} ${seed}`;
}

/** Null if a run lacks the metric, since a mean of the others would pass for a mean of all. */
function meanOf(runs: readonly Run[], metric: Metric): number | null {
  const values = runs.flatMap((run) => metricOf(run, metric) ?? []);
  return values.length === runs.length ? mean(values) : null;
}

export function intervalOver(runs: readonly Run[], metric: Metric): Interval | null {
  const means = [...groupBy(runs, seedOf).values()].map((same) => meanOf(same, metric));
  return means.every((value) => value !== null) ? clipped(intervalOf(means), 0, MAX_OF[metric] ?? Infinity) : null;
}

/** The runs of two sides that have a partner on the other, with one entry for each seed. */
export type Pairing = [first: Run[], second: Run[]][][];

/** Partners have the same seed, and the same application and level unless that is what is `compared`. */
export function pairUp(first: readonly Run[], second: readonly Run[], compared: readonly Dimension[] = []): Pairing {
  const keyOf = ({ result, place }: Run): string =>
    JSON.stringify([
      result.seed,
      ...(['app', 'concurrency'] as const).map((each) => compared.includes(each) || place[each]),
    ]);
  const partners = groupBy(second, keyOf);
  const pairs = [...groupBy(first, keyOf)].flatMap(([key, runs]): Pairing[number] => {
    const others = partners.get(key);
    return others ? [[runs, others]] : [];
  });
  return [...groupBy(pairs, ([[run]]) => run && seedOf(run)).values()];
}

export function sidesOf(pairing: Pairing): [first: Run[], second: Run[]] {
  const pairs = pairing.flat();
  return [pairs.flatMap(([first]) => first), pairs.flatMap(([, second]) => second)];
}

/** The second side minus the first. */
export function differenceOver(pairing: Pairing, metric: Metric): Difference | null {
  if (pairing.flat(3).some((run) => metricOf(run, metric) === null)) return null;
  const sideOf = (pairs: Pairing[number], side: 0 | 1): number =>
    mean(pairs.map((pair) => meanOf(pair[side], metric) ?? 0));
  const max = MAX_OF[metric] ?? Infinity;
  return clipped(pairedDifference(pairing.map((pairs) => [sideOf(pairs, 0), sideOf(pairs, 1)])), -max, max);
}

export function forEachMetric<T>(measure: (metric: Metric) => T): Record<Metric, T> {
  return Object.fromEntries(METRICS.map((metric) => [metric, measure(metric)])) as Record<Metric, T>;
}
