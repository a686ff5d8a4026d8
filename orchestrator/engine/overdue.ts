import { sum } from '../../common/collections.ts';
import { SECOND } from '../../common/duration.ts';
import { deriveKey, keyOf, Random } from '../../common/random.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import { removeResidue, scopeOf } from '../../faults/residue.ts';
import { TRAITS } from '../../faults/traits.ts';
import { MAX_ONSET_MS } from '../../scoring/repair.ts';
import type { RunContext } from './context.ts';
import type { RepairWatch } from './repair-watch.ts';

/**
 * A leak shows only after traffic, and a residue only once a request has written it. Other faults may keep the users
 * away, and entries that sound code has left may spare every request the write. So if such a fault's probe has still not
 * failed after the longest onset, this clears those entries and sends journeys in the users' place, until it does.
 */
export async function driveIfOverdue(
  context: RunContext,
  id: string,
  fault: AdmittedFault,
  watch: RepairWatch,
  isOver: () => boolean,
): Promise<void> {
  const { app, venue, clock, seed } = context;
  const { target, partner, residue, judgedBy } = fault;
  const usersDataIn = residue && scopeOf(residue);
  const buildsUp = TRAITS['restart-masks'](fault) && !judgedBy;
  if (!usersDataIn && !buildsUp) return;
  // After an intervention, journeys must still tell a leak that was mended from one that a restart has put off.
  const isNeeded = (): boolean => !isOver() && !watch.hasFailed && (buildsUp || !watch.treated);
  await clock.sleep(MAX_ONSET_MS);
  if (!isNeeded()) return;
  if (residue && usersDataIn) await removeResidue(context, residue);

  const journeys = app.journeys.filter(({ through }) => through.includes(target));
  const share = sum(journeys.map(({ weight }) => weight)) / sum(app.journeys.map(({ weight }) => weight));
  const gapMs = Math.ceil(SECOND / (share * app.journeysPerSecond));
  const usersData = usersDataIn && { usersDataFor: target, usersDataIn, keepsWrites: true };
  const key = keyOf(seed, `overdue ${id}`);
  const random = new Random(key);
  for (let sent = 0; isNeeded(); sent++) {
    const { name } = random.weighted(journeys, ({ weight }) => weight);
    const journey = { target, alsoLive: partner, journey: name, key: deriveKey(key, sent), ...usersData };
    clock.spawn(() => venue.traffic.probe(journey));
    await clock.sleep(gapMs);
  }
}
