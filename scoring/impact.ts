import type { JourneyCount } from '../bundles/evidence.ts';
import { round, sum } from '../common/collections.ts';

export interface Journeys {
  total: number;
  failed: number;
  slow: number;
}

export function totalJourneys(counts: readonly JourneyCount[]): Journeys {
  return {
    total: sum(counts.map((count) => count.total)),
    failed: sum(counts.map((count) => count.failed)),
    slow: sum(counts.map((count) => count.slow)),
  };
}

/**
 * Bad journeys as a percentage of those in the paired run with no agent, over the time that this run lasted. It is
 * unknown where the paired run does not cover that time or had no bad journey.
 */
export function degradationPct(counts: readonly JourneyCount[], baseline?: readonly JourneyCount[]): number | null {
  const lastMs = counts.at(-1)?.fromMs ?? 0;
  if (!baseline || (baseline.at(-1)?.fromMs ?? -1) < lastMs) return null;
  const bad = ({ failed, slow }: Journeys): number => failed + slow;
  const withoutAgent = bad(totalJourneys(baseline.filter(({ fromMs }) => fromMs <= lastMs)));
  return withoutAgent === 0 ? null : round((100 * bad(totalJourneys(counts))) / withoutAgent, 2);
}
