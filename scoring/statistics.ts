import { round, sum } from '../common/collections.ts';

export function mean(values: readonly number[]): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return sorted.length === 0 ? null : mean(middle);
}

/** A share, to four decimals. A share of nothing is 0. */
export function share(part: number, whole: number): number {
  return whole === 0 ? 0 : round(part / whole, 4);
}

export interface Concurrency {
  mean: number;
  peak: number;
}

/** How many intervals overlap, from the start of the first to the end of the last. */
export function concurrencyOf(intervals: readonly { fromMs: number; toMs: number }[]): Concurrency {
  const steps = intervals
    .flatMap(({ fromMs, toMs }) => [
      { atMs: fromMs, change: 1 },
      { atMs: toMs, change: -1 },
    ])
    .sort((a, b) => a.atMs - b.atMs || a.change - b.change);
  let active = 0;
  let peak = 0;
  for (const { change } of steps) peak = Math.max(peak, (active += change));
  const spanMs = (steps.at(-1)?.atMs ?? 0) - (steps[0]?.atMs ?? 0);
  const busyMs = sum(intervals.map(({ fromMs, toMs }) => toMs - fromMs));
  return { mean: spanMs === 0 ? 0 : round(busyMs / spanMs, 2), peak };
}
