import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { kubectl } from './local-cluster.js';
import { scratch } from './scratch.js';

/** A context of the local cluster, whose user may do nothing. */
export const GUEST = 'marathon-guest';
const apiGroup = 'rbac.authorization.k8s.io';

/** With just what `doctor` asks for, a run as the guest shows that the list is whole. It lasts until the test ends. */
export async function empowerGuest(verbsByResource, namespace) {
  const kind = namespace ? 'Role' : 'ClusterRole';
  const rules = Object.entries(verbsByResource).map(([resource, verbs]) => ({
    apiGroups: ['', 'apps', 'batch', apiGroup],
    resources: [resource],
    verbs,
  }));
  const common = { apiVersion: `${apiGroup}/v1`, metadata: { name: GUEST, namespace } };
  const binding = { roleRef: { apiGroup, kind, name: GUEST }, subjects: [{ apiGroup, kind: 'User', name: 'guest' }] };
  const items = [
    { ...common, kind, rules },
    { ...common, kind: `${kind}Binding`, ...binding },
  ];
  const path = join(scratch(), 'role.json');
  writeFileSync(path, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  await kubectl('apply', '--filename', path);
  onTestFinished(() => kubectl('delete', '--filename', path));
}
