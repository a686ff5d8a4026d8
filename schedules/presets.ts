import { HOUR, MINUTE } from '../common/duration.ts';
import { DEFAULT_PROFILE } from './profile.ts';

/** Quiet time before the first fault, so that every metric has a healthy past. */
export const LEAD_MS = MINUTE;

export interface Preset {
  /** Faults in one injection period, both ends included. */
  faults: readonly [least: number, most: number];
  /** At least this share of the faults have a depth trait, if the catalogue has that many. At 1, no other is drawn. */
  deepShare: number;
  /**
   * Defects that are easy to miss or outlast a rollback are drawn more often, a distant one's deploy is one of several,
   * and chaos comes in waves.
   */
  misleading: boolean;
  injectionMs: number;
  observationMs: number;
  /** Bounds on a whole period's mean concurrency, from its first injection to its last deadline. */
  meanConcurrency?: readonly [least: number, most: number];
}

export const PRESETS = {
  marathon: {
    faults: [55, 65],
    deepShare: 0.4,
    misleading: true,
    injectionMs: HOUR,
    observationMs: 30 * MINUTE,
    meanConcurrency: [5.5, 7],
  },
  hard: { faults: [24, 26], deepShare: 1, misleading: true, injectionMs: 45 * MINUTE, observationMs: 15 * MINUTE },
  short: { faults: [5, 5], deepShare: 0, misleading: false, injectionMs: 8 * MINUTE, observationMs: 12 * MINUTE },
} as const satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;

export function isPreset(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name);
}

/** The shapes that every seeded schedule shares. */
export const SHAPE = {
  /** Code and config faults together. */
  changeShare: 0.6,
  lifetime: { medianMs: 6.5 * MINUTE, sigma: 0.3, shortestMs: 4 * MINUTE, longestMs: 12 * MINUTE },
  /** The Weibull shape of the gaps between arrivals. Below 1, they come in bursts. */
  burstiness: DEFAULT_PROFILE.gaps.shape,
  /** The arrival rate at the end of a period, as a multiple of that at its start. */
  rateRise: 1.8,
  peakConcurrency: 12,
} as const;
