import type { DrawnFault } from './draw.ts';

/** How many chaos faults come together. */
const WAVE = 4;

/**
 * Which arrivals are for chaos, by their index. Alone, a chaos fault is given away by the name of an alert, and every
 * alert around it is its own. So chaos gets the tightest bursts, where several cascades must be told apart.
 */
export function chaosArrivals(drawn: readonly DrawnFault[], arrivals: readonly number[]): Set<number> {
  const count = drawn.filter(({ fault }) => fault.family === 'chaos').length;
  const bursts = arrivals
    .slice(WAVE - 1)
    .map((lastMs, first) => ({ first, lengthMs: lastMs - (arrivals[first] ?? 0) }))
    .sort((a, b) => a.lengthMs - b.lengthMs);
  const chosen = new Set<number>();
  for (const { first } of bursts)
    for (let index = first; index < first + WAVE && chosen.size < count; index++) chosen.add(index);
  return chosen;
}
