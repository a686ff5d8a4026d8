import { VersionApi } from '@kubernetes/client-node';
import { messageOf } from '../../../common/errors.ts';
import type { Application } from '../../application.ts';
import { ClusterApi, kubeConfigFor } from '../api/api.ts';
import type { ZoneNames } from '../labels.ts';
import type { ClusterOptions } from '../options.ts';
import { checkCapacity } from './capacity.ts';
import type { Check } from './check.ts';
import { checkImages } from './images.ts';
import { checkPermissions } from './permissions.ts';
import { checkZones } from './zones.ts';

/** Someone is waiting for the answer. */
const PATIENCE_MS = 8000;

export interface Examination {
  checks: Check[];
  zones?: ZoneNames | undefined;
}

/** Finds each need that a cluster does not meet. A check that rests on a failed one is left out. */
export async function examine(
  application: Application,
  options: ClusterOptions,
  signal?: AbortSignal,
): Promise<Examination> {
  const api = new ClusterApi(kubeConfigFor(options.context), PATIENCE_MS);
  const checks: Check[] = [];
  const passes = async (need: Check['need'], check: () => Promise<Omit<Check, 'need'>>): Promise<boolean> => {
    const result = await check().catch((error: unknown) => ({ ok: false, detail: messageOf(error) }));
    signal?.throwIfAborted();
    checks.push({ need, ...result });
    return result.ok;
  };
  let zones: ZoneNames | undefined;
  try {
    const connected = await passes('connection', async () => {
      const server = api.config.getCurrentCluster()?.server;
      const { gitVersion } = await api.request(`reach ${server}`, () => api.config.makeApiClient(VersionApi).getCode());
      return { ok: true, detail: `Kubernetes ${gitVersion} at ${server}` };
    });
    if (!connected) return { checks };
    const permitted = await passes('permissions', () => checkPermissions(api, options));
    await passes('zones', async () => {
      const { names, ...result } = await checkZones(api);
      zones = names;
      return result;
    });
    const found = zones;
    const roomy = found && (await passes('capacity', () => checkCapacity(api, application, found)));
    if (permitted && roomy) await passes('images', () => checkImages(api, options.images, found, signal));
    return { checks, zones };
  } finally {
    api.close();
  }
}

export function problemsIn(checks: readonly Check[]): string {
  return checks.flatMap(({ need, ok, detail }) => (ok ? [] : `${need}: ${detail}`)).join('\n');
}
