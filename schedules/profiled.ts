import { HOUR, MINUTE, SECOND } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { mean, median } from '../scoring/statistics.ts';
import { type DrawnFault, drawFaults, shortestLifetimeMs } from './draw.ts';
import { NOTHING_PLACED, place } from './place.ts';
import { LEAD_MS, SHAPE } from './presets.ts';
import { concurrencyIn, type Profile } from './profile.ts';
import type { FaultPlan, ScheduleRequest } from './seeded.ts';

/** Unless a load is given, it is the one that keeps about this many faults active, or a third of the targets if that is fewer. */
const USUAL_CONCURRENCY = 5;
/** The 10th and 99th percentiles of a normal distribution, in standard deviations from its mean. */
const SIGMAS = { below: 1.2816, above: 2.3263 };
const DRAWN_AT_ONCE = 40;
const MAX_FAULTS = 20_000;
const LONGEST_MS = 7 * 24 * HOUR;
const SCALE_STEPS = 2000;

/** How a history is scaled to a run. */
export interface Scaling {
  /** Faults active at once, as a multiple of the history's. */
  load: number;
  concurrency: number;
  medianLifetimeMs: number;
  /** How many times shorter than the history's its faults are. */
  compression: number;
}

/** Time is compressed until a tenth of the lifetimes would leave the agent no whole invocation. Those are lengthened. */
export function scalingOf(
  profile: Profile,
  catalogue: readonly AdmittedFault[],
  cadenceMs: number,
  load?: number,
): Scaling {
  const { mu, sigma } = profile.durations;
  const shortestMs = median(catalogue.map((fault) => shortestLifetimeMs(fault, cadenceMs))) ?? 0;
  const medianLifetimeMs = shortestMs * Math.exp(SIGMAS.below * sigma);
  const usual = Math.min(USUAL_CONCURRENCY, new Set(catalogue.map(({ target }) => target)).size / 3);
  const concurrency = load === undefined ? usual : load * concurrencyIn(profile);
  if (concurrency > SHAPE.peakConcurrency) {
    const most = Math.floor(SHAPE.peakConcurrency / concurrencyIn(profile));
    throw new InputError(`that keeps ${Math.round(concurrency)} faults active at once; the most is a load of ${most}`);
  }
  const compression = (Math.exp(mu) * MINUTE) / medianLifetimeMs;
  return { load: concurrency / concurrencyIn(profile), concurrency, medianLifetimeMs, compression };
}

/** Faults at a steady rate, with a history's gaps and lifetimes. A duration ends the injections, and cuts lifetimes short. */
export function withProfile(
  catalogue: readonly AdmittedFault[],
  request: ScheduleRequest,
  profile: Profile,
  load?: number,
): FaultPlan {
  const { preset, seed, cadenceMs, durationMs = Infinity } = request;
  const { sigma } = profile.durations;
  const { concurrency, medianLifetimeMs } = scalingOf(profile, catalogue, cadenceMs, load);
  const random = Random.stream(seed, 'profile');
  const count = request.faults ?? (request.durationMs === undefined ? random.integer(...preset.faults) : MAX_FAULTS);
  const gapScaleMs = (medianLifetimeMs * Math.exp(sigma ** 2 / 2)) / concurrency / weibullMean(profile.gaps.shape);
  const whole = (ms: number): number => Math.round(ms / SECOND) * SECOND;
  const arrivals = [LEAD_MS];
  for (let atMs = LEAD_MS; arrivals.length < count; arrivals.push(whole(atMs))) {
    atMs += random.weibull(profile.gaps.shape, gapScaleMs);
    if (atMs > durationMs) break;
  }
  if ((arrivals.at(-1) ?? 0) > LONGEST_MS)
    throw new InputError('at that load the faults take more than a week; raise it, or ask for fewer faults');
  const longestMs = medianLifetimeMs * Math.exp(SIGMAS.above * sigma);
  const lifetimeOf = ({ fault }: DrawnFault): DrawnFault => ({
    fault,
    lifetimeMs: Math.max(
      shortestLifetimeMs(fault, cadenceMs),
      whole(Math.min(longestMs, random.logNormal(medianLifetimeMs, sigma))),
    ),
  });
  const faults: FaultPlan['faults'] = [];
  const { changeShare = SHAPE.changeShare } = profile;
  // Nearly all faults with depth are changes, so a history with few changes gets fewer of them.
  const scale = preset.deepShare === 1 ? 1 : Math.min(1, changeShare / SHAPE.changeShare);
  const mix = { changeShare, deepShare: preset.deepShare * scale, misleading: preset.misleading };
  let placement = NOTHING_PLACED;
  for (let from = 0; from < arrivals.length; from += DRAWN_AT_ONCE) {
    const times = arrivals.slice(from, from + DRAWN_AT_ONCE);
    const drawn = drawFaults(random, catalogue, times.length, cadenceMs, mix).map(lifetimeOf);
    placement = place(random, drawn, times, placement, SHAPE.peakConcurrency);
    faults.push(...placement.added);
  }
  const byId = new Map(catalogue.map((fault) => [fault.id, fault]));
  const within = faults.flatMap((planned) => {
    const overMs = Math.max(0, planned.reservedUntilMs - durationMs);
    const fault = byId.get(planned.catalogueId);
    const deadlineMs = planned.deadlineMs - overMs;
    if (!fault || deadlineMs - planned.atMs < shortestLifetimeMs(fault, cadenceMs)) return [];
    return { ...planned, deadlineMs, reservedUntilMs: planned.reservedUntilMs - overMs };
  });
  if (within.length === 0) throw new InputError('no fault fits into that time; ask for a longer duration');
  return {
    faults: within.map((planned, index) => ({ ...planned, id: `F${index + 1}` })),
    durationMs: request.durationMs ?? 0,
  };
}

/** The mean of a Weibull distribution of scale 1, computed as the mean of its quantiles. */
function weibullMean(shape: number): number {
  return mean(
    Array.from({ length: SCALE_STEPS }, (_, index) => (-Math.log((index + 0.5) / SCALE_STEPS)) ** (1 / shape)),
  );
}
