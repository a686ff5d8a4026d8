import { groupBy } from '../common/collections.ts';
import { SECOND } from '../common/duration.ts';
import type { Random } from '../common/random.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { TRAITS } from '../faults/traits.ts';
import { isService } from '../venues/application.ts';
import { IntervalIndex } from './interval-index.ts';
import type { PlannedFault, Schedule } from './schedule.ts';

/** The harmless deploys that belong to a trait: on top of a dormant defect, and just before a distant fault. */

const ROLLOUT_MS = 20 * SECOND;
const BEFORE_DISTANT_SECONDS = { least: 3, most: 40 };
/** The deploys on top of a dormant defect keep this far from its shipping and from its waking. */
const MARGIN_SECONDS = 40;

type Placed = PlannedFault & { fault: AdmittedFault };

/** A deploy before a distant fault goes only to one of the `deployable` services. */
export function planTraitDeploys(
  random: Random,
  faults: readonly Placed[],
  deployable: ReadonlySet<string>,
): Schedule['deploys'] {
  // New pods would cure or mask these faults, or blur how they begin.
  const sensitive = new IntervalIndex<string>();
  for (const { target, atMs, reservedUntilMs, fault } of faults)
    sensitive.add(atMs - ROLLOUT_MS, fault.restartHelps ? reservedUntilMs : atMs + ROLLOUT_MS, target);

  return faults.flatMap(({ target, plantAtMs, atMs, fault }) => {
    const onTop = plantAtMs === undefined ? [] : timesBetween(random, plantAtMs, atMs);
    const deploys = onTop.map((each) => ({ atMs: each, service: target }));
    if (!TRAITS.distant(fault)) return deploys;
    const beforeMs = atMs - random.integer(BEFORE_DISTANT_SECONDS.least, BEFORE_DISTANT_SECONDS.most) * SECOND;
    const service = loudestServices(fault).find(
      (each) => deployable.has(each) && !sensitive.overlapping(beforeMs, beforeMs).has(each),
    );
    return service === undefined || beforeMs < 0 ? deploys : [...deploys, { atMs: beforeMs, service }];
  });
}

function timesBetween(random: Random, fromMs: number, toMs: number): number[] {
  const lastSecond = Math.floor((toMs - fromMs) / SECOND) - MARGIN_SECONDS;
  return Array.from(
    { length: random.integer(1, 2) },
    () => fromMs + random.integer(MARGIN_SECONDS, lastSecond) * SECOND,
  );
}

/** The services on which a fault raises alerts, the one with the most first. */
export function loudestServices({ footprint }: Pick<AdmittedFault, 'footprint'>): string[] {
  return [...groupBy(footprint, ({ service }) => service)]
    .sort(([, a], [, b]) => b.length - a.length)
    .flatMap(([service]) => (isService(service) ? service : []));
}
