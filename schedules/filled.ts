import { groupBy } from '../common/collections.ts';
import { formatDuration, SECOND } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { plural } from '../common/plural.ts';
import { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { leastUsedDrawer, shortestLifetimeMs } from './draw.ts';
import { blocksUntil, earliestStartMs, planAt } from './place.ts';
import { LEAD_MS, SHAPE } from './presets.ts';
import type { PlannedFault } from './schedule.ts';
import { type FaultPlan, PROTOCOL_CADENCE_MS, type ScheduleRequest } from './seeded.ts';

/** The pause before a fault is up to this share of the cadence, so that faults do not keep step with invocations. */
const PAUSE_SHARE = 0.5;

/**
 * The schedule of a user's application, which has few targets and whose faults often cannot overlap. The next fault starts
 * as soon as it cannot disturb an active one. Lifetimes scale with the cadence, and are lengthened for slow alerts.
 */
export function filled(
  catalogue: readonly AdmittedFault[],
  request: ScheduleRequest,
  maxActive: number = SHAPE.peakConcurrency,
): FaultPlan {
  const { preset, seed, cadenceMs, faults: count = Infinity } = request;
  const usualMs = request.faults === undefined ? preset.injectionMs + preset.observationMs : Infinity;
  const durationMs = request.durationMs ?? usualMs;
  const random = Random.stream(seed, 'filled');
  const whole = (ms: number): number => Math.round(ms / SECOND) * SECOND;
  const drawLeastUsed = leastUsedDrawer(random);
  const hasCode = catalogue.some(({ family }) => family === 'code');
  const drawn: AdmittedFault[] = [];
  const faults: PlannedFault[] = [];
  while (faults.length < count) {
    const recent = faults.slice(-SHAPE.peakConcurrency * 4);
    const roomAtMs = recent.map(({ deadlineMs }) => deadlineMs).sort((a, b) => b - a)[maxActive - 1] ?? 0;
    const pauseMs = SECOND + whole(random.between(0, PAUSE_SHARE * cadenceMs));
    const wantedMs = whole(
      (random.logNormal(SHAPE.lifetime.medianMs, SHAPE.lifetime.sigma) * cadenceMs) / PROTOCOL_CADENCE_MS,
    );
    const plans = catalogue.flatMap((fault) => {
      const freeMs = Math.max(
        LEAD_MS,
        earliestStartMs(fault),
        roomAtMs,
        ...recent.map(beginsMs),
        ...recent.map((other) => blocksUntil(other, fault)),
      );
      const shortestMs = shortestLifetimeMs(fault, cadenceMs);
      const planned = [Math.max(wantedMs, shortestMs), shortestMs]
        .map((lifetimeMs) =>
          planAt({ fault, lifetimeMs }, Math.ceil(freeMs / SECOND) * SECOND + pauseMs, faults.length + 1),
        )
        .find(({ reservedUntilMs }) => reservedUntilMs <= durationMs);
      return planned ? { fault, planned } : [];
    });
    // A fault whose targets become free within one more cadence is a candidate too.
    const soonestMs = Math.min(...plans.map(({ planned }) => planned.atMs));
    const open = plans.filter(({ planned }) => beginsMs(planned) <= soonestMs + cadenceMs);
    if (open.length === 0) break;
    const candidates = open.map((each) => each.fault);
    const fault = drawLeastUsed(hasCode ? balanced(candidates, drawn) : candidates);
    drawn.push(fault);
    faults.push(...open.flatMap((each) => (each.fault === fault ? each.planned : [])));
  }
  if (faults.length === 0 || (count !== Infinity && faults.length < count)) {
    throw new InputError(
      `${plural(faults.length, 'fault fits', 'faults fit')} into ${formatDuration(durationMs)} at a cadence of ${formatDuration(cadenceMs)}; ask for a longer duration or a faster cadence`,
    );
  }
  const inOrder = faults.sort((a, b) => a.atMs - b.atMs).map((fault, index) => ({ ...fault, id: `F${index + 1}` }));
  return { faults: inOrder, durationMs: durationMs === Infinity ? 0 : durationMs };
}

/** A dormant fault begins when its defect ships, so faults that are planned after it may strike before it wakes. */
function beginsMs({ plantAtMs, atMs }: PlannedFault): number {
  return plantAtMs ?? atMs;
}

/**
 * Narrows the candidates of an application with source, whose code faults would otherwise be crowded out: to the faults
 * drawn least often, then to the families drawn least often, then to a pack's.
 */
function balanced(candidates: readonly AdmittedFault[], drawn: readonly AdmittedFault[]): readonly AdmittedFault[] {
  const ranks: ((fault: AdmittedFault) => number)[] = [
    (fault) => drawn.filter((each) => each === fault).length,
    ({ family }) => drawn.filter((each) => each.family === family).length,
    ({ pack }) => Number(pack === undefined),
  ];
  return ranks.reduce((left, rankOf) => {
    const byRank = groupBy(left, rankOf);
    return byRank.get(Math.min(...byRank.keys())) ?? left;
  }, candidates);
}
