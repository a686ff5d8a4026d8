import { VersionApi } from '@kubernetes/client-node';
import type { ClusterApi } from '../api/api.ts';
import type { Finding } from './check.ts';

export async function checkConnection(api: ClusterApi): Promise<Finding> {
  const server = api.config.getCurrentCluster()?.server;
  const { gitVersion } = await api.request(`reach ${server}`, () => api.config.makeApiClient(VersionApi).getCode());
  return { ok: true, detail: `Kubernetes ${gitVersion} at ${server}` };
}
