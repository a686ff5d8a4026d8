import { MINUTE } from '../common/duration.ts';
import { indexOf, type PlacedFault } from './background.ts';
import { FIRST_PLANT_MS } from './place.ts';

/** A twin that could ship only less than this before its partner ships together with it. */
const LEAST_LEAD_MS = 2 * MINUTE;

/**
 * Of two changes that fail only together, the one with the bug ships minutes before the other, if both services are
 * free of faults for that long. The newest diff is then a sound one. A small application's targets are too busy to wait for.
 */
export function withEarlyTwins(faults: readonly PlacedFault[]): PlacedFault[] {
  const index = indexOf(faults);
  return faults.map((placed) => {
    const { id, fault, target, partner, atMs } = placed;
    if (!fault.shipsEarly) return placed;
    const wantedMs = Math.max(FIRST_PLANT_MS, atMs - fault.shipsEarly.leadMs);
    const inTheWay = [...index.overlapping(wantedMs, atMs)].filter(
      (other) =>
        other.id !== id && [other.target, other.partner].some((service) => service === target || service === partner),
    );
    const plantAtMs = Math.max(wantedMs, ...inTheWay.map(({ reservedUntilMs }) => reservedUntilMs));
    return atMs - plantAtMs >= LEAST_LEAD_MS ? { ...placed, plantAtMs } : placed;
  });
}
