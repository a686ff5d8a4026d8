import { otherZone, type Zone } from '../application.ts';
import type { ProbeJourney, Shift, Venue } from '../venue.ts';

/** A shift expires after this long at the latest, so that it does not long outlast the fault that it was for. */
export const MAX_SHIFT_MS = 15 * 60_000;

/**
 * The zone to which a service's requests go, for a caller in `zone`. A shift of the whole zone overrides a service's
 * shift.
 */
export function routedZone(shifts: readonly Shift[], service: string, zone: Zone, nowMs: number): Zone {
  if (shifts.length === 0) return zone;
  const current = shifts.filter(({ untilMs }) => nowMs < untilMs);
  const shift = current.find((each) => each.service === undefined) ?? current.find((each) => each.service === service);
  return shift ? otherZone(shift.awayFrom) : zone;
}

/** The shifts that apply to a probe: those made for its target and, if it follows them, those of a whole zone. */
export function shiftsOf(
  shifts: readonly Shift[],
  { target, followsZoneShift }: Pick<ProbeJourney, 'target' | 'followsZoneShift'>,
): Shift[] {
  return shifts.filter(
    ({ service, awayFrom }) => (service ?? awayFrom) === target || (followsZoneShift && service === undefined),
  );
}

/** Ends the shift that was made for a service or a zone, if there is one. */
export async function endShiftOf({ traffic }: Pick<Venue, 'traffic'>, target: string): Promise<void> {
  for (const shift of shiftsOf(await traffic.shifts(), { target })) await traffic.shift({ ...shift, untilMs: 0 });
}
