import { sleepUntil } from '../../common/clock.ts';
import { Random } from '../../common/random.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import type { Injection } from '../../faults/fault.ts';
import type { PlannedFault } from '../../schedules/schedule.ts';
import { ZONES } from '../../venues/application.ts';
import type { RunContext } from './context.ts';

/**
 * What a fault does before it begins. It holds back a harmless change that must not ship first, and ships a defect that comes
 * early. If that fails, the injection ships the defect, or records why it cannot.
 */
export async function shipEarly(
  { app, venue, pipeline, clock, seed }: Omit<RunContext, 'evidence$'>,
  { id, target, plantAtMs, atMs }: PlannedFault,
  fault: AdmittedFault,
): Promise<Injection | undefined> {
  if (fault.unshippedBefore) {
    const release = pipeline.reservations.add(target, { changes: [fault.unshippedBefore] });
    await sleepUntil(clock, plantAtMs ?? atMs);
    release();
  }
  const planting = fault.dormancy ?? fault.shipsEarly;
  if (!planting || plantAtMs === undefined) return undefined;
  const random = Random.stream(seed, `planting ${id}`);
  await sleepUntil(clock, plantAtMs);
  return await planting.plant({ app, venue, pipeline, clock, random, zone: ZONES[0] }).catch(() => undefined);
}
