import type { FootprintEntry } from '../../../bundles/evidence.ts';
import { groupBy } from '../../../common/collections.ts';
import { SECOND } from '../../../common/duration.ts';
import type { Alert, Fault } from '../../../scoring/history.ts';

/**
 * How long after the injection the zones of a fault's alerts are observed. Most symptoms have fired by then, and a
 * short window lets the zones of a whole catalogue be measured in minutes.
 */
const ZONE_WINDOW_MS = 90 * SECOND;

/**
 * The footprint of a fault that ran alone and raised these alerts. An entry is confined if the fault struck one zone and,
 * within the window, the entry fired there and not in the other zone.
 */
export function footprintOf(
  fault: Pick<Fault, 'atMs' | 'zone'>,
  alerts: readonly Pick<Alert, 'rule' | 'service' | 'journey' | 'zone' | 'atMs'>[],
): FootprintEntry[] {
  return [...groupBy(alerts, ({ rule, service, journey = '' }) => `${service}/${rule}/${journey}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, fired]) => {
      const early = fired.filter(({ atMs }) => atMs <= fault.atMs + ZONE_WINDOW_MS);
      const confined = early.length > 0 && early.every(({ zone }) => zone === fault.zone);
      return fired.slice(0, 1).map(({ rule, service, journey }) => ({
        rule,
        service,
        ...(journey && { journey }),
        ...(confined && { confined }),
      }));
    });
}
