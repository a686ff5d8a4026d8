import { SECOND } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import { DORMANT_MS, type Site } from '../faults/fault.ts';
import { isZone } from '../venues/application.ts';
import { MAX_SHIFT_MS } from '../venues/traffic/shifts.ts';
import { AlertCover } from './alert-cover.ts';
import type { PlacedFault } from './background.ts';
import type { DrawnFault } from './draw.ts';
import { SHAPE } from './presets.ts';
import { type PlannedFault, reservedUntil } from './schedule.ts';
import { WaitingFaults } from './waiting-faults.ts';

const MIN_GAP_MS = 2 * SECOND;
/** An arrival chooses among this many of the drawn faults, which is more than a period has, so that its work is bounded. */
const MAX_WAITING = 80;
export const FIRST_PLANT_MS = 30 * SECOND;

/** Bursty arrival times at a rising rate, from the start of a period to near its end. */
export function arrivalTimes(random: Random, count: number, fromMs: number, toMs: number): number[] {
  let total = 0;
  const marks = Array.from(
    { length: count + 1 },
    (_, index) => (total += index === 0 ? 0 : random.weibull(SHAPE.burstiness, 1)),
  );
  // With a rate that rises in a straight line, this is the time by which a given share has arrived.
  const rise = SHAPE.rateRise - 1;
  const timeOf = (share: number): number => (Math.sqrt(1 + share * rise * (2 + rise)) - 1) / rise;
  return marks
    .slice(0, count)
    .map((mark) => fromMs + Math.floor(((toMs - fromMs) * timeOf(mark / total)) / SECOND) * SECOND);
}

/** When a planned fault stops keeping another from starting. */
export function blocksUntil(planned: PlannedFault, { target, entangled, partner, dormancy }: Site): number {
  // A zone's fault is mitigated by shifting traffic to the other zone, which must stay healthy until the shift lapses.
  if (isZone(planned.target) && isZone(target)) return planned.reservedUntilMs + MAX_SHIFT_MS;
  const cancels = planned.entangled?.includes(target) || entangled?.includes(planned.target);
  const sharesPartner = partner !== undefined && planned.partner === partner;
  return planned.target === target || cancels || sharesPartner ? planned.reservedUntilMs + (dormancy?.leadMs ?? 0) : 0;
}

/** A dormant fault cannot begin before its defect has shipped and lain still. */
export function earliestStartMs({ dormancy }: Site): number {
  return dormancy ? FIRST_PLANT_MS + dormancy.leadMs : 0;
}

export function planAt({ fault, lifetimeMs }: DrawnFault, atMs: number, number: number): PlannedFault {
  const deadlineMs = atMs + lifetimeMs;
  const reservedUntilMs = Math.max(reservedUntil(deadlineMs, fault.onsetMs), deadlineMs + (fault.recoveryMs ?? 0));
  return {
    id: `F${number}`,
    catalogueId: fault.id,
    target: fault.target,
    atMs,
    deadlineMs,
    reservedUntilMs,
    ...(fault.entangled && { entangled: fault.entangled }),
    ...(fault.partner !== undefined && { partner: fault.partner }),
    ...(fault.dormancy && { plantAtMs: atMs - fault.dormancy.leadMs }),
  };
}

/** The faults that may still keep another from starting at `atMs` or later. */
export function stillBlocking<T extends PlannedFault>(faults: readonly T[], atMs: number): T[] {
  return faults.filter(({ reservedUntilMs }) => reservedUntilMs + Math.max(MAX_SHIFT_MS, DORMANT_MS.most) > atMs);
}

/** One batch of placed faults, with all that the next batch needs to know of those before it. */
export interface Placement {
  added: PlannedFault[];
  /** How many faults have been placed, in all batches. */
  total: number;
  /** Those that may still block another, the latest last. */
  recent: readonly PlacedFault[];
  /** How many of this batch begin while all of their alerts may be firing already. */
  hidden: number;
}

export const NOTHING_PLACED: Placement = { added: [], total: 0, recent: [], hidden: 0 };

/**
 * Gives each arrival time to a drawn fault whose target is free, and delays the arrival if there is none or if
 * `maxActive` faults are active.
 */
export function place(
  random: Random,
  drawn: readonly DrawnFault[],
  arrivals: readonly number[],
  earlier: Placement,
  maxActive: number,
  forChaos?: ReadonlySet<number>,
): Placement {
  const added: PlannedFault[] = [];
  let recent = [...earlier.recent];
  let hidden = 0;
  const waiting = new WaitingFaults();
  const admit = (from: number, to: number): void => {
    for (const each of drawn.slice(from, to))
      waiting.add(
        each,
        Math.max(earliestStartMs(each.fault), ...recent.map((other) => blocksUntil(other, each.fault))),
      );
  };
  admit(0, MAX_WAITING);
  for (const [index, arrivalMs] of arrivals.entries()) {
    const wantedMs = Math.max(arrivalMs, (recent.at(-1)?.atMs ?? -Infinity) + MIN_GAP_MS);
    recent = stillBlocking(recent, wantedMs);
    const roomAtMs = recent.map(({ deadlineMs }) => deadlineMs + SECOND).sort((a, b) => b - a)[maxActive - 1] ?? 0;
    const atMs = Math.max(wantedMs, roomAtMs, waiting.freeAtMs);
    const cover = new AlertCover(recent, atMs);
    const next = waiting.take(
      random,
      atMs,
      (fault) => cover.hides(fault),
      ({ family }) => !forChaos || forChaos.has(index) === (family === 'chaos'),
    );
    const planned = planAt(next, atMs, earlier.total + added.length + 1);
    hidden += Number(cover.hides(next.fault));
    added.push(planned);
    recent.push({ ...planned, fault: next.fault });
    waiting.block((site) => blocksUntil(planned, site));
    admit(MAX_WAITING + index, MAX_WAITING + index + 1);
  }
  return { added, total: earlier.total + added.length, recent, hidden };
}
