import type { V1SelfSubjectAccessReview } from '@kubernetes/client-node';
import type { ClusterApi } from '../api/api.ts';
import type { ClusterOptions } from '../options.ts';
import type { Check } from './check.ts';

/** Each run has a new namespace, so these are needed in all. */
export const NEEDED_VERBS: Record<string, string[]> = {
  namespaces: ['get', 'list', 'create', 'patch', 'delete'],
  nodes: ['list'],
  serviceaccounts: ['get'],
  pods: ['list', 'watch', 'create', 'patch', 'delete'],
  'pods/log': ['get'],
  'pods/proxy': ['create'],
  events: ['list', 'watch'],
  services: ['create', 'patch'],
  secrets: ['create', 'patch'],
  configmaps: ['create', 'patch', 'delete'],
  deployments: ['create', 'patch'],
};

export async function checkPermissions(
  api: ClusterApi,
  { allowNodeFaults }: ClusterOptions,
): Promise<Omit<Check, 'need'>> {
  const needed = Object.entries({ ...NEEDED_VERBS, ...(allowNodeFaults && { nodes: ['list', 'patch'] }) });
  const isAllowed = async (name: string, verb: string): Promise<boolean | undefined> => {
    const [resource, subresource] = name.split('/');
    const review: V1SelfSubjectAccessReview = {
      apiVersion: 'authorization.k8s.io/v1',
      kind: 'SelfSubjectAccessReview',
      metadata: {},
      spec: { resourceAttributes: { group: resource === 'deployments' ? 'apps' : '', resource, subresource, verb } },
    };
    return (await api.create(review)).status?.allowed;
  };
  const missing: string[] = [];
  for (const [name, verbs] of needed) {
    const allowed = await Promise.all(verbs.map((verb) => isAllowed(name, verb)));
    const refused = verbs.filter((_, index) => !allowed[index]);
    if (refused.length > 0) missing.push(`${refused.join(', ')} on ${name}`);
  }
  return missing.length === 0
    ? { ok: true, detail: 'all that a run needs' }
    : { ok: false, detail: `this user needs a ClusterRole that also allows ${missing.join('; ')}` };
}
