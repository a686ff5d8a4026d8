import type { Manifest } from '../../bundles/manifest.ts';
import { groupBy } from '../../common/collections.ts';
import type { ReviewedResult } from '../adjudication.ts';
import { type Difference, type Interval, intervalOf, pairedDifference } from '../intervals.ts';
import { mean } from '../statistics.ts';

export const DIMENSIONS = ['label', 'agent', 'model', 'app', 'concurrency'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** A scored bundle, with how it was run. */
export interface Run {
  result: ReviewedResult;
  /** `concurrency` is the level that was asked for. */
  place: Record<Exclude<Dimension, 'concurrency'>, string | null> & { concurrency: number | null };
  config: Manifest['config'];
  productVersion: string;
}

export function runOf(result: ReviewedResult, { config, productVersion }: Manifest): Run {
  const { label, agent, model, app } = result;
  const concurrency = typeof config.concurrency === 'number' ? config.concurrency : null;
  return { result, config, productVersion, place: { label, agent, model, app, concurrency } };
}

/** Why a run's figures cannot be trusted, if they cannot. */
export function flawOf({ result: { complete, spoiled, faults, task } }: Run): string | undefined {
  return !complete
    ? 'it is incomplete'
    : spoiled
      ? 'it is spoiled'
      : faults.length === 0 && !task
        ? 'it has no faults'
        : undefined;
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
  return means.every((value) => value !== null) ? intervalOf(means) : null;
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

/** The second side less the first. */
export function differenceOver(pairing: Pairing, metric: Metric): Difference | null {
  if (pairing.flat(3).some((run) => metricOf(run, metric) === null)) return null;
  const sideOf = (pairs: Pairing[number], side: 0 | 1): number =>
    mean(pairs.map((pair) => meanOf(pair[side], metric) ?? 0));
  return pairedDifference(pairing.map((pairs) => [sideOf(pairs, 0), sideOf(pairs, 1)]));
}

export function forEachMetric<T>(measure: (metric: Metric) => T): Record<Metric, T> {
  return Object.fromEntries(METRICS.map((metric) => [metric, measure(metric)])) as Record<Metric, T>;
}
