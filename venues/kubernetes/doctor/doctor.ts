import type { Application } from '../../application.ts';
import { checkPrometheus, prometheusAt } from '../../prometheus/client.ts';
import { ClusterApi, kubeConfigFor } from '../api/api.ts';
import type { ZoneNames } from '../labels.ts';
import { RunNamespace } from '../namespace.ts';
import type { ClusterOptions } from '../options.ts';
import { checkCapacity } from './capacity.ts';
import { type Check, Checks } from './check.ts';
import { checkConnection } from './connection.ts';
import { checkImages } from './images.ts';
import { checkPermissions } from './permissions.ts';
import { checkPodProxy, PROXY_CHECK, proxyCheckSpec } from './pod-proxy.ts';
import { podOf } from './run-pod.ts';
import { checkSpeed } from './speed.ts';
import { checkZones } from './zones.ts';

/** Retries are short, because a person is waiting for the result. */
const RETRY_FOR_MS = 8000;

export interface Examination {
  checks: Check[];
  zones?: ZoneNames | undefined;
}

/**
 * Finds each need that a cluster does not meet. A check that rests on a failed one is left out. With `measureFor`, it
 * also keeps two nodes busy for some seconds to see whether they are fast enough for that share of the usual traffic.
 */
export async function examine(
  application: Application,
  options: ClusterOptions & { measureFor?: { traffic: number } },
  signal?: AbortSignal,
): Promise<Examination> {
  const api = new ClusterApi(kubeConfigFor(options.context), RETRY_FOR_MS);
  const scratch = new RunNamespace(api);
  const examination = new Checks(signal);
  const checks = examination.all;
  const passes = examination.passes.bind(examination);
  let zones: ZoneNames | undefined;
  try {
    if (!(await passes('connection', () => checkConnection(api)))) return { checks };
    const permitted = await passes('permissions', () => checkPermissions(api, options));
    await passes('zones', async () => {
      const { names, ...result } = await checkZones(api, options);
      zones = names;
      return result;
    });
    const found = zones;
    const { images, measureFor, prometheus, autoscales } = options;
    const roomy = found && (await passes('capacity', () => checkCapacity(api, application, found, autoscales)));
    const namespace = scratch.name;
    const runs =
      permitted &&
      roomy &&
      (await passes('images', async () => {
        await scratch.create();
        return await checkImages(api, { namespace, images, zones: found }, signal);
      }));
    if (runs) {
      await passes('pod-proxy', async () => {
        await api.apply(podOf(namespace, PROXY_CHECK, proxyCheckSpec(images.node)));
        return await checkPodProxy(api, namespace, signal);
      });
    }
    if (runs && measureFor)
      await passes('speed', () =>
        checkSpeed(api, application, { namespace, image: images.node, zones: found, ...measureFor }, signal),
      );
    if (prometheus) await passes('prometheus', () => checkPrometheus(prometheusAt(prometheus, api)));
    return { checks, zones };
  } finally {
    // A namespace that cannot be deleted now is left for `cleanup`, and the findings stand.
    await scratch.release(api, false).catch(() => undefined);
    api.close();
  }
}

export function problemsIn(checks: readonly Check[]): string {
  return checks.flatMap(({ need, ok, detail }) => (ok ? [] : `${need}: ${detail}`)).join('\n');
}
