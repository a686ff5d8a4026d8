import { formatDuration, HOUR, MINUTE } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { plural } from '../common/plural.ts';
import { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { type Concurrency, concurrencyOf } from '../scoring/statistics.ts';
import { type DrawnFault, drawFaults } from './draw.ts';
import { arrivalTimes, earliestStartMs, NOTHING_PLACED, type Placement, place } from './place.ts';
import { LEAD_MS, type Preset, SHAPE } from './presets.ts';
import type { PlannedFault } from './schedule.ts';
import { chaosArrivals } from './waves.ts';

const ATTEMPTS = 400;
/** The most faults that a preset allows seldom fit a small application, so each such number of attempts has one fewer. */
const ATTEMPTS_PER_COUNT = 40;
/** A period is drawn again while more than such a share of its faults are hidden by others' alerts, up to that attempt. */
const HIDDEN = [
  { share: 0.02, attempts: 12 },
  { share: 0.05, attempts: 100 },
];
/** A small application's targets may be too busy for waves of chaos, so the later attempts do without. */
const ATTEMPTS_WITH_WAVES = 60;
const PLACINGS = 8;
const LEVEL_TOLERANCE = 0.15;
/** The cadence that the presets' concurrency is stated for. A slower one stretches lifetimes. */
export const PROTOCOL_CADENCE_MS = 2 * MINUTE;

export interface ScheduleRequest {
  preset: Preset;
  seed: number;
  cadenceMs: number;
  faults?: number | undefined;
  durationMs?: number | undefined;
}

export interface FaultPlan {
  faults: PlannedFault[];
  durationMs: number;
}

export function plannedConcurrency(faults: readonly PlannedFault[]): Concurrency {
  return concurrencyOf(faults.map(({ atMs, deadlineMs }) => ({ fromMs: atMs, toMs: deadlineMs })));
}

/** Periods of the preset's shape, as many as the duration or the number of faults needs, and then observation. */
export function atRisingRate(catalogue: readonly AdmittedFault[], request: ScheduleRequest): FaultPlan {
  const { preset, seed } = request;
  const { injectionMs, observationMs } = phasesOf(request);
  const periodMs = Math.max(preset.injectionMs, Math.min(injectionMs, HOUR));
  const faults: PlannedFault[] = [];
  let placement = NOTHING_PLACED;
  for (let startMs = 0; startMs < injectionMs; startMs += periodMs) {
    const endMs = Math.min(startMs + periodMs, injectionMs);
    const usual =
      (Random.stream(seed, `count ${startMs}`).integer(...preset.faults) * (endMs - startMs)) / preset.injectionMs;
    const count =
      request.faults === undefined
        ? Math.round(usual)
        : Math.round((request.faults * endMs) / injectionMs) - faults.length;
    const whole = request.faults === undefined && endMs - startMs === preset.injectionMs;
    placement = placePeriod(catalogue, request, placement, {
      count: Math.max(count, faults.length === 0 ? 1 : 0),
      startMs,
      endMs,
      whole,
    });
    faults.push(...placement.added);
  }
  return { faults, durationMs: injectionMs + observationMs };
}

function phasesOf({ preset, faults, durationMs }: ScheduleRequest): { injectionMs: number; observationMs: number } {
  if (durationMs !== undefined) {
    const share = preset.observationMs / (preset.injectionMs + preset.observationMs);
    const observationMs = Math.min(preset.observationMs, Math.round(durationMs * share));
    return { injectionMs: durationMs - observationMs, observationMs };
  }
  const usual = (preset.faults[0] + preset.faults[1]) / 2;
  const injectionMs = Math.max(
    2 * LEAD_MS,
    Math.ceil((preset.injectionMs * (faults ?? usual)) / usual / MINUTE) * MINUTE,
  );
  return { injectionMs, observationMs: preset.observationMs };
}

interface Period {
  count: number;
  startMs: number;
  endMs: number;
  /** It has the preset's length and number of faults, so the preset's bounds apply. */
  whole: boolean;
}

/** Draws and places one period, again and again until it has the protocol's shape. */
function placePeriod(
  catalogue: readonly AdmittedFault[],
  request: ScheduleRequest,
  earlier: Placement,
  period: Period,
): Placement {
  const { startMs, endMs } = period;
  const leastCount = period.whole ? request.preset.faults[0] : period.count;
  const bounds = period.whole && request.cadenceMs <= PROTOCOL_CADENCE_MS ? request.preset.meanConcurrency : undefined;
  const inTime = catalogue.filter((fault) => earliestStartMs(fault) <= endMs);
  let best: Placement | undefined;
  for (let attempt = 0; attempt < (best ? attemptsToImprove(best) : ATTEMPTS); attempt++) {
    const random = Random.stream(request.seed, `period ${startMs} ${attempt}`);
    const count = Math.max(leastCount, period.count - Math.floor(attempt / ATTEMPTS_PER_COUNT));
    const drawn = drawFaults(random, inTime, count, request.cadenceMs, request.preset);
    const arrivals = arrivalTimes(random, count, Math.max(startMs, Math.min(LEAD_MS, endMs / 2)), endMs);
    const forChaos =
      request.preset.misleading && attempt < ATTEMPTS_WITH_WAVES ? chaosArrivals(drawn, arrivals) : undefined;
    const placement = place(random, drawn, arrivals, earlier, SHAPE.peakConcurrency, forChaos);
    const { added } = placement;
    const { mean } = plannedConcurrency(added);
    const rises = added.filter(({ atMs }) => atMs >= (startMs + endMs) / 2).length > count / 2;
    const fits = added.every(({ atMs }) => atMs <= endMs);
    if (!fits || (bounds && !(rises && mean >= bounds[0] && mean <= bounds[1]))) continue;
    if (!best || placement.hidden < best.hidden) best = placement;
  }
  if (best) return best;
  throw new InputError(
    `${plural(leastCount, 'fault does', 'faults do')} not fit into ${formatDuration(endMs - startMs)} of injection at a cadence of ${formatDuration(request.cadenceMs)}, ` +
      'since a target takes one at a time; ask for fewer faults, a longer duration or a faster cadence',
  );
}

function attemptsToImprove({ hidden, added }: Placement): number {
  return HIDDEN.findLast(({ share }) => hidden > share * added.length)?.attempts ?? 0;
}

/** For one seed, every level has the same faults and lifetimes. Only their spacing changes. */
export function atConstantLoad(
  catalogue: readonly AdmittedFault[],
  request: ScheduleRequest,
  level: number,
): FaultPlan {
  const { preset, seed, cadenceMs } = request;
  const random = Random.stream(seed, 'constant load');
  const count = request.faults ?? random.integer(...preset.faults);
  const drawn: DrawnFault[] = [];
  while (drawn.length < count)
    drawn.push(...drawFaults(random, catalogue, Math.min(count - drawn.length, preset.faults[1]), cadenceMs, preset));

  // A placing that leaves one target's faults for the end has a long, thin tail, so several are tried.
  const targets = new Set(drawn.map(({ fault }) => fault.target)).size;
  const placedAt = (maxActive: number): PlannedFault[] | undefined => {
    // A target takes one fault at a time.
    if (maxActive * (1 - LEVEL_TOLERANCE) > targets) return undefined;
    for (let attempt = 0; attempt < PLACINGS; attempt++) {
      const arrivals = drawn.map(() => LEAD_MS);
      const placed = place(Random.stream(seed, `placing ${attempt}`), drawn, arrivals, NOTHING_PLACED, maxActive).added;
      if (plannedConcurrency(placed).mean >= maxActive * (1 - LEVEL_TOLERANCE)) return placed;
    }
    return undefined;
  };
  const faults = placedAt(level);
  if (!faults) {
    let highest = Math.min(level - 1, count);
    while (highest > 1 && !placedAt(highest)) highest--;
    throw new InputError(
      `${plural(count, 'fault')} of this application cannot hold a concurrency of ${level}; the highest is ${Math.max(1, highest)}`,
    );
  }
  return { faults, durationMs: (faults.at(-1)?.atMs ?? 0) + preset.observationMs };
}
