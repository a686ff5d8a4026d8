import type { App } from '../apps/app.ts';
import type { FootprintEntry } from '../bundles/evidence.ts';
import { groupBy, obtain } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { noiseSourcesOf } from '../faults/noise/index.ts';
import type { NoiseSource } from '../faults/noise/source.ts';
import type { Transient } from '../faults/noise/transients.ts';
import { inFootprint } from '../scoring/attribution.ts';
import { isZone, ZONES } from '../venues/application.ts';
import { AlertCover } from './alert-cover.ts';
import { AlertMix } from './alert-mix.ts';
import { indexOf, type PlacedFault } from './background.ts';
import { IntervalIndex } from './interval-index.ts';
import type { PlannedNoise } from './schedule.ts';

type Seconds = readonly [least: number, most: number];

interface Scattering {
  /** The number of tries to place one, for each fault. */
  perFault: number;
  seconds: Seconds;
  /** This many are drawn, and the one is taken that makes the rules of all noise most like those of the faults. */
  candidates: number;
  /** No more is placed once the noise may raise this many alerts for each one of the faults'. */
  maxAlertRatio: number;
}

/** How long after noise has stopped it may still raise an alert. */
export const NOISE_TAIL_MS = 70 * SECOND;
/** A warning lasts as long as a fault does, whether that is repaired or not. */
const WARNINGS = { perFault: 0.3, seconds: [60, 540], candidates: 1, maxAlertRatio: Infinity } as const;
const TRANSIENTS = { perFault: 1.2, seconds: [25, 50], candidates: 8, maxAlertRatio: 0.38 } as const;
const TRANSIENT_FAMILIES = { chaos: 0.4, code: 0.35, config: 0.25 };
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
  return [
    ...planner.scatter(warnings, WARNINGS, ({ cause }) => (cause === 'batch-job' ? BATCH_JOB_WEIGHT : 1)),
    ...planner.scatter(transients, TRANSIENTS, transientWeights(transients)),
    ...storeRoutines.flatMap((source) => planner.repeat(source, STORE_ROUTINES)),
    ...jitter.flatMap((source) => planner.repeat(source, JITTER)),
  ].sort((a, b) => a.atMs - b.atMs);
}

/** Within its family each mechanism is equally likely, however many sites it has, as with faults. */
function transientWeights(transients: readonly Transient[]): (transient: Transient) => number {
  const sites = groupBy(transients, ({ mechanism }) => mechanism);
  const mechanisms = groupBy([...sites.values()], ([first]) => first?.family);
  return ({ family, mechanism }) =>
    TRANSIENT_FAMILIES[family] / (mechanisms.get(family)?.length ?? 1) / (sites.get(mechanism)?.length ?? 1);
}

class NoisePlanner {
  readonly #random: Random;
  readonly #faults: IntervalIndex<PlacedFault>;
  readonly #faultCount: number;
  readonly #durationMs: number;
  readonly #planned = new IntervalIndex<NoiseSource>();
  readonly #faultAlerts: AlertMix;
  #noiseAlerts = new AlertMix();

  constructor(random: Random, faults: readonly PlacedFault[], durationMs: number) {
    this.#random = random;
    this.#faults = indexOf(faults);
    this.#faultCount = faults.length;
    this.#faultAlerts = new AlertMix(faults.map(({ fault }) => fault.footprint));
    this.#durationMs = durationMs;
  }

  /** Places some noise for each fault, at any time and wherever it clashes with no fault and no other noise. */
  scatter<Source extends NoiseSource>(
    sources: readonly Source[],
    { perFault, seconds, candidates, maxAlertRatio }: Scattering,
    weightOf: (source: Source) => number,
  ): PlannedNoise[] {
    const clashes = new Map<AdmittedFault, Set<Source>>();
    const clashesOf = ({ fault }: PlacedFault): Set<Source> =>
      obtain(clashes, fault, () => new Set(sources.filter((source) => clash(source, fault))));
    return Array.from({ length: Math.round(this.#faultCount * perFault) }).flatMap(() => {
      if (this.#noiseAlerts.total >= maxAlertRatio * this.#faultAlerts.total) return [];
      const lengthMs = this.#drawMs(seconds);
      const atMs = this.#drawMs([0, Math.max(0, this.#durationMs - lengthMs) / SECOND]);
      const clearedMs = atMs + lengthMs + NOISE_TAIL_MS;
      const busy = new Set([...this.#planned.overlapping(atMs, clearedMs)].map(({ target }) => target));
      const near = [...this.#faults.overlapping(atMs, clearedMs)];
      const excluded = near.map(clashesOf);
      const pages = near.flatMap((fault) =>
        atMs < fault.atMs && fault.atMs < clearedMs ? [this.#newAlertsOf(fault)] : [],
      );
      const hidesFault = ({ symptoms }: Source): boolean =>
        pages.some((alerts) => alerts.length > 0 && alerts.every((alert) => inFootprint(alert, symptoms)));
      const open = sources.filter(
        (source) => !busy.has(source.target) && !excluded.some((set) => set.has(source)) && !hidesFault(source),
      );
      if (open.length === 0) return [];
      const drawn = Array.from({ length: candidates }, () => this.#random.weighted(open, weightOf));
      const { source, alerts } = this.#mostLikeFaults(
        drawn,
        near.filter((fault) => fault.atMs < clearedMs && atMs < fault.deadlineMs),
      );
      this.#noiseAlerts = alerts;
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

  /** The alerts of a fault that no other fault has raised when it begins. Noise must leave it one, to page with. */
  #newAlertsOf({ fault, atMs }: PlacedFault): FootprintEntry[] {
    const cover = new AlertCover(this.#faults.overlapping(atMs, atMs), atMs);
    return fault.footprint.filter((entry) => !cover.has(entry));
  }

  /** The best candidate, and all noise's alerts with its own. One that an active fault could raise would not be noise. */
  #mostLikeFaults<Source extends NoiseSource>(
    candidates: readonly Source[],
    active: readonly PlacedFault[],
  ): { source: Source; alerts: AlertMix } {
    return candidates
      .map((source) => {
        const own = source.symptoms.filter((each) => !active.some(({ fault }) => inFootprint(each, fault.footprint)));
        const alerts = this.#noiseAlerts.with(own);
        return { source, alerts, overlap: alerts.overlapWith(this.#faultAlerts) };
      })
      .reduce((best, each) => (each.overlap > best.overlap ? each : best));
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
