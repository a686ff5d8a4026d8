import type { App } from '../apps/app.ts';
import { groupBy, obtain } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { noiseSourcesOf } from '../faults/noise/index.ts';
import type { NoiseSource } from '../faults/noise/source.ts';
import type { Transient } from '../faults/noise/transients.ts';
import { inFootprint } from '../scoring/attribution.ts';
import { isZone, ZONES } from '../venues/application.ts';
import { indexOf, type PlacedFault } from './background.ts';
import { IntervalIndex } from './interval-index.ts';
import type { PlannedNoise } from './schedule.ts';

type Seconds = readonly [least: number, most: number];

/** How long after noise has stopped it may still raise an alert. */
export const NOISE_TAIL_MS = 70 * SECOND;
/** A warning lasts as long as a fault does, whether that is repaired or not. */
const WARNINGS = { perFault: 0.5, seconds: [60, 540] } as const;
const TRANSIENTS = { perFault: 1.2, seconds: [15, 50] } as const;
const STORE_ROUTINES = { seconds: [120, 900], gapSeconds: [180, 1500] } as const;
const JITTER = { seconds: [240, 720], gapSeconds: [0, 0] } as const;
/** On a cluster a batch job burns real CPU, so it is drawn less often than the other causes. */
const BATCH_JOB_WEIGHT = 0.25;

export function planNoise(
  random: Random,
  app: App,
  catalogue: readonly AdmittedFault[],
  faults: readonly PlacedFault[],
  durationMs: number,
): PlannedNoise[] {
  const { warnings, transients, storeRoutines, jitter } = noiseSourcesOf(app, catalogue);
  const planner = new NoisePlanner(random, faults, durationMs);
  const byMechanism = groupBy(transients, ({ mechanism }) => mechanism);
  // As with faults, each mechanism is equally likely, however many sites it has.
  const transientWeight = ({ mechanism }: Transient): number => 1 / (byMechanism.get(mechanism)?.length ?? 1);
  return [
    ...planner.scatter(warnings, WARNINGS, ({ cause }) => (cause === 'batch-job' ? BATCH_JOB_WEIGHT : 1)),
    ...planner.scatter(transients, TRANSIENTS, transientWeight),
    ...storeRoutines.flatMap((source) => planner.repeat(source, STORE_ROUTINES)),
    ...jitter.flatMap((source) => planner.repeat(source, JITTER)),
  ].sort((a, b) => a.atMs - b.atMs);
}

class NoisePlanner {
  readonly #random: Random;
  readonly #faults: IntervalIndex<PlacedFault>;
  readonly #faultCount: number;
  readonly #durationMs: number;
  readonly #planned = new IntervalIndex<NoiseSource>();

  constructor(random: Random, faults: readonly PlacedFault[], durationMs: number) {
    this.#random = random;
    this.#faults = indexOf(faults);
    this.#faultCount = faults.length;
    this.#durationMs = durationMs;
  }

  /** Places some noise for each fault, at any time and wherever it clashes with no fault and no other noise. */
  scatter<Source extends NoiseSource>(
    sources: readonly Source[],
    { perFault, seconds }: { perFault: number; seconds: Seconds },
    weightOf: (source: Source) => number,
  ): PlannedNoise[] {
    const clashes = new Map<AdmittedFault, Set<Source>>();
    const clashesOf = ({ fault }: PlacedFault): Set<Source> =>
      obtain(clashes, fault, () => new Set(sources.filter((source) => clash(source, fault))));
    return Array.from({ length: Math.round(this.#faultCount * perFault) }).flatMap(() => {
      const lengthMs = this.#drawMs(seconds);
      const atMs = this.#drawMs([0, Math.max(0, this.#durationMs - lengthMs) / SECOND]);
      const clearedMs = atMs + lengthMs + NOISE_TAIL_MS;
      const busy = new Set([...this.#planned.overlapping(atMs, clearedMs)].map(({ target }) => target));
      const excluded = [...this.#faults.overlapping(atMs, clearedMs)].map(clashesOf);
      const open = sources.filter((source) => !busy.has(source.target) && !excluded.some((set) => set.has(source)));
      if (open.length === 0) return [];
      const source = this.#random.weighted(open, weightOf);
      this.#planned.add(atMs, clearedMs, source);
      return this.#entry(source, atMs, lengthMs);
    });
  }

  /** Turns one source on and off for the whole run. */
  repeat(source: NoiseSource, { seconds, gapSeconds }: { seconds: Seconds; gapSeconds: Seconds }): PlannedNoise[] {
    const entries: PlannedNoise[] = [];
    for (let atMs = this.#drawMs([0, gapSeconds[1]]); atMs < this.#durationMs; ) {
      const lengthMs = this.#drawMs(seconds);
      entries.push(this.#entry(source, atMs, lengthMs));
      atMs += lengthMs + this.#drawMs(gapSeconds);
    }
    return entries;
  }

  #entry({ cause, target }: NoiseSource, atMs: number, lengthMs: number): PlannedNoise {
    return { cause, target, zone: isZone(target) ? target : this.#random.pick(ZONES), atMs, untilMs: atMs + lengthMs };
  }

  #drawMs([least, most]: Seconds): number {
    return this.#random.integer(least, most) * SECOND;
  }
}

function clash({ needsTarget, target, symptoms, sharesAlerts }: NoiseSource, fault: AdmittedFault): boolean {
  if (needsTarget && (target === fault.target || fault.entangled?.includes(target))) return true;
  return !sharesAlerts && symptoms.some((symptom) => inFootprint(symptom, fault.footprint));
}
