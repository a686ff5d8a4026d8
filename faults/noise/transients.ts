import type { App } from '../../apps/app.ts';
import type { Family } from '../../bundles/evidence.ts';
import { SECOND } from '../../common/duration.ts';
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
import { wrongCacheKey } from '../code/wrong-cache-key.ts';
import { splitOf, TRAITS } from '../traits.ts';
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

/** A defect that is slower to alert than this would be reverted before it had shown. */
const MAX_FIRST_ALERT_MS = 30 * SECOND;
/** With one of these traits, a defect takes more than one deploy to ship or more than one revert to undo. */
const LASTING_TRAITS = ['dormant', 'two-changes', 'no-way-back', 'residue', 'restart-masks', 'rollback-fails'] as const;

export type Transient = NoiseSource & { family: Family; mechanism: string };

/**
 * A transient is a fault that is over within a minute: trouble that heals, or a defect that its developers revert at
 * once. It fails a few journeys, and raises the alerts of that fault with the same values. None strikes the entry
 * service, where it would fail every journey.
 */
export function transientsOf(app: App, catalogue: readonly AdmittedFault[]): Transient[] {
  const spared = app.trafficShare === undefined ? [] : [cpuPressure.name];
  return catalogue
    .filter((fault) => (fault.family === 'chaos' ? SELF_HEALING.has(fault.mechanism) : isSoonReverted(fault)))
    .filter(({ mechanism, target }) => !spared.includes(mechanism) && target !== app.entry)
    .map((fault) => ({
      cause: fault.id,
      family: fault.family,
      mechanism: fault.mechanism,
      target: fault.target,
      needsTarget: true,
      symptoms: fault.footprint,
      sharesAlerts: true,
      async start(context) {
        // The agent's own changes can make the pipeline refuse a defect.
        const injection = await fault.inject(context).catch((error: unknown) => {
          if (fault.family === 'chaos') throw error;
        });
        if (!injection) return undefined;
        const { cause, zone } = injection;
        return { zone, change: 'change' in cause ? cause.change : undefined, stop: () => injection.cleanUp(false) };
      },
    }));
}

/** A wrong cache entry would outlast the revert. A commit stays in the history, so no defect of the `test` split ships. */
function isSoonReverted(fault: AdmittedFault): boolean {
  return (
    fault.firstAlertMs <= MAX_FIRST_ALERT_MS &&
    !LASTING_TRAITS.some((trait) => TRAITS[trait](fault)) &&
    fault.part !== 'cache' &&
    fault.mechanism !== wrongCacheKey.name &&
    splitOf(fault) === 'dev'
  );
}
