import { randomBytes } from 'node:crypto';
import { builtPath } from '../../../common/product.ts';
import type { ClusterApi } from '../../kubernetes/api/api.ts';
import { controlClient } from '../../kubernetes/api/control-client.ts';
import { nameOf } from '../../kubernetes/api/objects.ts';
import { reachPod } from '../../kubernetes/doctor/pod-proxy.ts';
import { bundledConfigMaps } from '../../kubernetes/manifests/runtime.ts';
import type { Caller } from '../../kubernetes/pods/rpc.ts';
import { type NamespaceRef, WATCHDOG, watchdogOf } from './manifests.ts';
import type { WatchdogApi, WatchdogRelease } from './protocol.ts';

const BEATS_MISSED = 6;

/** Starts the watchdog, and sends it heartbeats until `api` is closed. */
export async function startWatchdog(
  api: ClusterApi,
  runNamespace: NamespaceRef,
  release: WatchdogRelease,
  image: string,
): Promise<Caller<WatchdogApi>> {
  const token = randomBytes(24).toString('hex');
  const maps = await bundledConfigMaps(runNamespace.name, { [WATCHDOG]: builtPath('venues/user-app/watchdog/main') });
  for (const object of [...maps, ...watchdogOf(runNamespace, release, { image, token, runtime: maps.map(nameOf) })])
    await api.apply(object);
  const pod = await reachPod(api, { namespace: runNamespace.name, name: WATCHDOG, token });
  const watchdog = controlClient<WatchdogApi>(api, runNamespace.name, token, { pod });
  // A lost heartbeat needs no retry, since the next one replaces it.
  const beat = (): void => void watchdog('beat').catch(() => undefined);
  const beating = setInterval(beat, release.spec.safety.restoreAfterMs / BEATS_MISSED);
  api.signal.addEventListener('abort', () => clearInterval(beating));
  if (api.signal.aborted) clearInterval(beating);
  return watchdog;
}
