import type { App } from '../../apps/app.ts';
import type { AdmittedFault } from '../catalogue.ts';
import { clockSkew } from '../chaos/clock-skew.ts';
import { cpuPressure } from '../chaos/cpu-pressure.ts';
import { dnsFailure } from '../chaos/dns-failure.ts';
import { drainedBackends } from '../chaos/drained-backends.ts';
import { expiredCredential } from '../chaos/expired-credential.ts';
import { hoggingClient } from '../chaos/hogging-client.ts';
import { killedPod } from '../chaos/killed-pod.ts';
import { memoryPressure } from '../chaos/memory-pressure.ts';
import { misroutedRequests } from '../chaos/misrouted-requests.ts';
import { networkDelay } from '../chaos/network-delay.ts';
import { packetLoss } from '../chaos/packet-loss.ts';
import { pausedTopic } from '../chaos/paused-topic.ts';
import { readOnlyDatabase } from '../chaos/read-only-database.ts';
import { stuckMigration } from '../chaos/stuck-migration.ts';
import { wedgedPod } from '../chaos/wedged-pod.ts';
import type { NoiseSource } from './source.ts';

/** The troubles that also come and go by themselves: a node stalls, a failover ends, a migration gets its work done. */
const SELF_HEALING = new Set(
  [
    clockSkew,
    cpuPressure,
    dnsFailure,
    drainedBackends,
    expiredCredential,
    hoggingClient,
    killedPod,
    memoryPressure,
    misroutedRequests,
    networkDelay,
    packetLoss,
    pausedTopic,
    readOnlyDatabase,
    stuckMigration,
    wedgedPod,
  ].map(({ name }) => name),
);

export type Transient = NoiseSource & { mechanism: string };

/**
 * A transient is a chaos fault that heals within a minute. It fails a few journeys, and raises the alerts of that fault
 * with the same values. None strikes the entry service, where it would fail every journey.
 */
export function transientsOf(app: App, catalogue: readonly AdmittedFault[]): Transient[] {
  const spared = app.trafficShare === undefined ? [] : [cpuPressure.name];
  return catalogue
    .filter(
      ({ mechanism, target }) => SELF_HEALING.has(mechanism) && !spared.includes(mechanism) && target !== app.entry,
    )
    .map((fault) => ({
      cause: fault.id,
      mechanism: fault.mechanism,
      target: fault.target,
      needsTarget: true,
      symptoms: fault.footprint,
      sharesAlerts: true,
      async start(context) {
        const injection = await fault.inject(context);
        return { zone: injection.zone, stop: () => injection.cleanUp(false) };
      },
    }));
}
