import type { App } from '../apps/app.ts';
import type { Symptom } from '../bundles/evidence.ts';
import type { Zone } from '../venues/application.ts';
import type { Disruption, Venue } from '../venues/venue.ts';

/** Something harmless that trips alert rules all the same. Its alerts come from the metrics, like any other. */
export interface Nuisance {
  cause: string;
  target: string;
  /** It works on the target's pods or space, so it must not run beside a fault there. */
  needsTarget: boolean;
  /** The alerts that it may raise. Those that begin while it runs are marked as noise. */
  symptoms: Symptom[];
  /** Resolves with the function that ends it. */
  start(venue: Venue, zone: Zone): Promise<() => Promise<void>>;
}

const STRAY_REQUESTS_PER_SECOND = 4;
const STRAY_RULES = [
  'HighClientErrorRate',
  'UnauthorizedSpike',
  'NotFoundSpike',
  'WarningLogBurst',
  'UpstreamRejections',
];

export function nuisancesOf(app: App): Nuisance[] {
  if (app.own) return [];
  const disrupting =
    (disruptionIn: (zone: Zone) => Disruption): Nuisance['start'] =>
    async (venue, zone) => {
      const id = await venue.disruptions.start(disruptionIn(zone));
      return () => venue.disruptions.stop(id);
    };
  const on = (cause: string, target: string, rule: string, start: Nuisance['start']): Nuisance => ({
    cause,
    target,
    needsTarget: true,
    symptoms: [{ rule, service: target }],
    start,
  });
  const filling =
    (store: 'db' | 'cache'): Nuisance['start'] =>
    async (venue) => {
      await venue.stores.apply(store, { action: 'fill', share: 0.86 });
      return () => venue.stores.apply(store, { action: 'reclaim_space' });
    };
  return [
    ...app.services.flatMap(({ name: service }) => [
      on(
        'batch-job',
        service,
        'HighCpu',
        disrupting((zone) => ({ kind: 'cpu', service, zone, shareOfLimit: 0.72 })),
      ),
      on(
        'page-cache',
        service,
        'HighMemory',
        disrupting((zone) => ({ kind: 'memory', service, zone, shareOfLimit: 0.82 })),
      ),
      on(
        'clock-drift',
        service,
        'ClockSkew',
        disrupting((zone) => ({ kind: 'clock', service, zone, offsetMs: 3000 })),
      ),
      on(
        'busy-link',
        service,
        'NetworkLatency',
        disrupting((zone) => ({ kind: 'delay', service, zone, delayMs: 24 })),
      ),
    ]),
    on('backup', 'db', 'DbDiskFilling', filling('db')),
    on('snapshot', 'cache', 'CacheMemoryHigh', filling('cache')),
    ...app.strayRequests.map(({ name, route, input, refusedBy }) => ({
      cause: name,
      target: app.entry,
      needsTarget: false,
      symptoms: refusedBy.flatMap((service) => STRAY_RULES.map((rule) => ({ rule, service }))),
      start: disrupting((zone) => ({
        kind: 'requests',
        service: app.entry,
        zone,
        route,
        input,
        perSecond: STRAY_REQUESTS_PER_SECOND,
      })),
    })),
  ];
}
