import type { Reserved } from '../../changes/reservations.ts';
import { recycleChanges, shipHarmless } from '../../changes/stream.ts';
import { sleepUntil } from '../../common/clock.ts';
import { Random } from '../../common/random.ts';
import type { PlannedDeploy } from '../../schedules/schedule.ts';
import type { RunContext } from './context.ts';

/** Lands a harmless deploy at its time. If the agent's changes make it fail the pipeline, it is dropped. */
export async function playDeploy(
  { app, pipeline, clock, seed }: Pick<RunContext, 'app' | 'pipeline' | 'clock' | 'seed'>,
  { atMs, service, kind }: PlannedDeploy,
  held?: () => Reserved,
): Promise<void> {
  await sleepUntil(clock, atMs);
  const context = { app, pipeline, random: Random.stream(seed, `deploy ${service} ${atMs}`) };
  if (kind === 'reverts') await recycleChanges(context, service);
  else await shipHarmless(context, service, { held, additive: kind === 'neighbour' });
}
