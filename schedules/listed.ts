import { formatDuration } from '../common/duration.ts';
import { must } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import type { AdmittedFault } from '../faults/catalogue.ts';
import { shortestLifetimeMs } from './draw.ts';
import { blocksUntil, earliestStartMs, planAt, stillBlocking } from './place.ts';
import { SHAPE } from './presets.ts';
import type { PlannedFault } from './schedule.ts';

/** One line of a schedule that a user wrote. */
export interface ListedFault {
  fault: string;
  atMs: number;
  lifetimeMs?: number | undefined;
}

/** What is wrong with one field of one listed fault. */
export class ListingError extends Error {
  readonly index: number;
  readonly field: 'fault' | 'at' | 'lifetime';

  constructor(index: number, field: ListingError['field'], message: string) {
    super(message);
    this.index = index;
    this.field = field;
  }
}

/** Plans faults exactly as listed, under the same rules as a seeded schedule. A fault that breaks one is refused, never moved. */
export function asListed(
  catalogue: readonly AdmittedFault[],
  listed: readonly ListedFault[],
  cadenceMs: number,
  allowNodeFaults = false,
): PlannedFault[] {
  const planned: PlannedFault[] = [];
  const ids = catalogue.map((each) => each.id);
  let recent: PlannedFault[] = [];
  for (const [index, { fault: id, atMs, lifetimeMs: given }] of [...listed.entries()].sort(
    ([, a], [, b]) => a.atMs - b.atMs,
  )) {
    if (!ids.includes(id)) {
      throw new ListingError(
        index,
        'fault',
        `"${id}" is not in the catalogue (see marathon faults list); ${suggest(id, ids)}`,
      );
    }
    const fault = must(catalogue[ids.indexOf(id)], 'fault');
    if (fault.touchesNodes && !allowNodeFaults)
      throw new ListingError(index, 'fault', `"${id}" touches nodes; add --allow-node-faults`);
    const shortestMs = shortestLifetimeMs(fault, cadenceMs);
    const lifetimeMs = given ?? Math.max(SHAPE.lifetime.medianMs, shortestMs);
    if (lifetimeMs < shortestMs) {
      throw new ListingError(
        index,
        'lifetime',
        `leaves the agent no whole invocation after the first alert; write ${formatDuration(shortestMs)} or more`,
      );
    }
    if (atMs < earliestStartMs(fault)) {
      const earliest = formatDuration(earliestStartMs(fault));
      throw new ListingError(index, 'at', `leaves a dormant defect no time to ship first; write ${earliest} or later`);
    }
    recent = stillBlocking(recent, atMs);
    const inTheWay = recent.findLast((other) => blocksUntil(other, fault) > atMs);
    if (inTheWay) {
      const freeMs = blocksUntil(inTheWay, fault);
      throw new ListingError(
        index,
        'at',
        `is too soon after ${inTheWay.catalogueId}; write ${formatDuration(freeMs)} or later`,
      );
    }
    const next = planAt({ fault, lifetimeMs }, atMs, planned.length + 1);
    planned.push(next);
    recent.push(next);
  }
  return planned;
}
