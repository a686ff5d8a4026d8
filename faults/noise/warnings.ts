import type { App } from '../../apps/app.ts';
import { MINUTE, SECOND } from '../../common/duration.ts';
import { listedSites } from '../sites.ts';
import { disrupting, type NoiseSource } from './source.ts';

const STRAY_REQUESTS_PER_SECOND = { least: 3, most: 6 };
const STRAY_RULES = [
  'HighClientErrorRate',
  'UnauthorizedSpike',
  'NotFoundSpike',
  'WarningLogBurst',
  'UpstreamRejections',
];
/** How far off a clock may be. A service whose answers depend on the time bears only the smaller drift. */
const DRIFT_MS = { least: 3 * SECOND, sensitive: 5 * SECOND, most: 20 * MINUTE };

/** Causes that trip an alert rule for minutes, and hurt no user. */
export function warningsOf(app: App): NoiseSource[] {
  return [
    ...app.services.flatMap(({ name }) => warningsOnService(app, name)),
    on('backup', 'db', 'DbDiskFilling', filling('db')),
    on('snapshot', 'cache', 'CacheMemoryHigh', filling('cache')),
    ...strayRequestsOf(app),
  ];
}

function on(cause: string, target: string, rule: string, start: NoiseSource['start']): NoiseSource {
  return { cause, target, needsTarget: true, symptoms: [{ rule, service: target, confined: true }], start };
}

function warningsOnService(app: App, service: string): NoiseSource[] {
  const mostDriftMs = listedSites(app).clockSensitive?.includes(service) ? DRIFT_MS.sensitive : DRIFT_MS.most;
  const batchJob = disrupting(({ zone, random }) => ({
    kind: 'cpu',
    service,
    zone,
    shareOfLimit: random.between(0.72, 0.82),
  }));
  const pageCache = disrupting(({ zone, random }) => ({
    kind: 'memory',
    service,
    zone,
    shareOfLimit: random.between(0.77, 0.92),
  }));
  const drift = disrupting(({ zone, random }) => ({
    kind: 'clock',
    service,
    zone,
    offsetMs: random.integer(DRIFT_MS.least, mostDriftMs),
  }));
  const busyLink = disrupting(({ zone, random }) => ({
    kind: 'delay',
    service,
    zone,
    delayMs: random.integer(23, 32),
  }));
  return [
    // A batch job takes a third of a core, which nodes that are too slow for the usual traffic cannot spare.
    ...(app.trafficShare === undefined ? [on('batch-job', service, 'HighCpu', batchJob)] : []),
    on('page-cache', service, 'HighMemory', pageCache),
    on('clock-drift', service, 'ClockSkew', drift),
    on('busy-link', service, 'NetworkLatency', busyLink),
  ];
}

function filling(store: 'db' | 'cache'): NoiseSource['start'] {
  return async ({ venue, random }) => {
    await venue.stores.apply(store, { action: 'fill', share: random.between(0.82, 0.93) });
    return { stop: () => venue.stores.apply(store, { action: 'reclaim_space' }) };
  };
}

function strayRequestsOf({ strayRequests, entry, trafficShare = 1 }: App): NoiseSource[] {
  const { least, most } = STRAY_REQUESTS_PER_SECOND;
  return strayRequests.map(({ name, route, input, refusedBy }) => ({
    cause: name,
    target: entry,
    needsTarget: false,
    symptoms: refusedBy.flatMap((service) => STRAY_RULES.map((rule) => ({ rule, service }))),
    start: disrupting(({ zone, random }) => ({
      kind: 'requests',
      service: entry,
      zone,
      route,
      input,
      perSecond: trafficShare * random.between(least, most),
    })),
  }));
}
