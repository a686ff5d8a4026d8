import { must } from '../../common/errors.ts';
import { ZONES, type Zone } from '../application.ts';
import { COLUMN, type Counter, type Gauge, isGauge, METRICS } from './metric-names.ts';

export const SAMPLE_MS = 10_000;
export const RETENTION_MS = 3_600_000;
export const LATENCY_BOUNDS_MS = [0, 5, 10, 25, 50, 100, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000];
export const ROW_LENGTH = METRICS.length + LATENCY_BOUNDS_MS.length;

/** One number from a window of samples. */
export type Measure =
  | { count: Counter }
  | { perSecond: Counter }
  /** Unknown unless the denominator is positive and the numerator reaches `atLeast`. */
  | { ratio: Counter; of: Counter; atLeast?: number }
  /** Unknown with fewer than `atLeast` requests. */
  | { latencyQuantile: number; atLeast?: number }
  | { gauge: Gauge }
  /** The request rate as a multiple of the planned one. */
  | { trafficAgainstPlan: true };

/** One value of a sample. Columns past the named metrics are the buckets of latency. */
export type Reading = [target: string, zone: Zone, column: number, value: number];

export interface MetricReader {
  /** The measure over the samples that ended in (toMs − overMs, toMs], or undefined where it is unknown. */
  read(target: string, zone: Zone, measure: Measure, toMs: number, overMs: number): number | undefined;
}

/** The metrics of one target in one zone. Writers name a column, because they are on every request's path. */
export class Series {
  #open: Float64Array = new Float64Array(ROW_LENGTH);
  readonly #closed: Float64Array[] = [];
  readonly #expired = new Float64Array(ROW_LENGTH);

  add(column: number, amount = 1): void {
    this.#open[column] = (this.#open[column] as number) + amount;
  }

  /** A gauge keeps the highest value that it was given for a sample. */
  raise(gauge: Gauge, value: number): void {
    this.#open[COLUMN[gauge]] = Math.max(this.#open[COLUMN[gauge]] as number, value);
  }

  addLatency(durationMs: number): void {
    let bucket = 1;
    while (bucket < LATENCY_BOUNDS_MS.length - 1 && durationMs > (LATENCY_BOUNDS_MS[bucket] as number)) bucket++;
    this.add(METRICS.length + bucket);
  }

  /** What has been written since the last call, for a process that only passes its metrics on. */
  take(): [column: number, value: number][] {
    const written = [...this.#open.entries()].filter(([, value]) => value !== 0);
    this.#open.fill(0);
    return written;
  }

  closeSample(): void {
    this.#closed.push(this.#open);
    const expired = this.#closed.length > RETENTION_MS / SAMPLE_MS ? this.#closed.shift() : undefined;
    for (let column = 0; expired && column < ROW_LENGTH; column++)
      this.#expired[column] = (this.#expired[column] as number) + (expired[column] as number);
    this.#open = expired?.fill(0) ?? new Float64Array(ROW_LENGTH);
  }

  /** At each sample that is kept, the sum of some columns since the run began. */
  runningTotals(columns: readonly number[]): number[] {
    let all = 0;
    const add = (sample: Float64Array): number => {
      for (const column of columns) all += sample[column] as number;
      return all;
    };
    add(this.#expired);
    return this.#closed.map(add);
  }

  /** Up to `count` samples, ending `skip` before the newest. */
  samples(skip: number, count: number): Float64Array[] {
    const end = Math.max(0, this.#closed.length - skip);
    return this.#closed.slice(Math.max(0, end - count), end);
  }
}

export class MetricStore implements MetricReader {
  readonly #series: ReadonlyMap<string, Record<Zone, Series>>;
  #closedMs = 0;

  constructor(targets: readonly string[]) {
    this.#series = new Map(targets.map((target) => [target, { 'zone-a': new Series(), 'zone-b': new Series() }]));
  }

  /** When the newest sample ended. */
  get closedMs(): number {
    return this.#closedMs;
  }

  of(target: string): Record<Zone, Series> {
    return must(this.#series.get(target), 'metrics of a target');
  }

  /** The same as `of(target)[zone]`, which V8 would look up by name on every request's path. */
  in(target: string, zone: Zone): Series {
    const zones = this.of(target);
    return zone === 'zone-a' ? zones['zone-a'] : zones['zone-b'];
  }

  take(): Reading[] {
    return [...this.#series].flatMap(([target, zones]) =>
      ZONES.flatMap((zone) => zones[zone].take().map(([column, value]): Reading => [target, zone, column, value])),
    );
  }

  /** Adds what another process has written. */
  merge(readings: readonly Reading[]): void {
    for (const [target, zone, column, value] of readings) {
      const metric = METRICS[column];
      if (metric && isGauge(metric)) this.of(target)[zone].raise(metric, value);
      else this.of(target)[zone].add(column, value);
    }
  }

  closeSample(nowMs: number): void {
    this.#closedMs = nowMs;
    for (const zones of this.#series.values()) for (const zone of ZONES) zones[zone].closeSample();
  }

  read(target: string, zone: Zone, measure: Measure, toMs: number, overMs: number): number | undefined {
    const skip = Math.max(0, Math.ceil((this.#closedMs - toMs) / SAMPLE_MS));
    const samples = this.in(target, zone).samples(skip, Math.ceil(overMs / SAMPLE_MS));
    return samples.length === 0 ? undefined : evaluate(measure, samples);
  }
}

function total(samples: readonly Float64Array[], column: number): number {
  let all = 0;
  for (const sample of samples) all += sample[column] as number;
  return all;
}

function evaluate(measure: Measure, samples: readonly Float64Array[]): number | undefined {
  const seconds = (samples.length * SAMPLE_MS) / 1000;
  if ('count' in measure) return total(samples, COLUMN[measure.count]);
  if ('perSecond' in measure) return total(samples, COLUMN[measure.perSecond]) / seconds;
  if ('gauge' in measure) return total(samples, COLUMN[measure.gauge]) / samples.length;
  if ('latencyQuantile' in measure) return quantile(samples, measure.latencyQuantile, measure.atLeast ?? 1);
  if ('ratio' in measure) {
    const [part, whole] = [total(samples, COLUMN[measure.ratio]), total(samples, COLUMN[measure.of])];
    return whole > 0 && part >= (measure.atLeast ?? 0) ? part / whole : undefined;
  }
  const planned = total(samples, COLUMN.planned_rps) / samples.length;
  return planned > 0 ? total(samples, COLUMN.requests) / seconds / planned : undefined;
}

/** Interpolates within a bucket, as Prometheus's histogram_quantile does. */
function quantile(samples: readonly Float64Array[], fraction: number, atLeast: number): number | undefined {
  const counts = LATENCY_BOUNDS_MS.map((_, bucket) => total(samples, METRICS.length + bucket));
  const all = counts.reduce((a, b) => a + b);
  if (all < atLeast) return undefined;
  let rank = fraction * all;
  const bucket = counts.findIndex((count) => count > 0 && (rank -= count) <= 0);
  const [low = 0, high = 0] = LATENCY_BOUNDS_MS.slice(bucket - 1, bucket + 1);
  return high + ((high - low) * rank) / (counts[bucket] ?? 1);
}
