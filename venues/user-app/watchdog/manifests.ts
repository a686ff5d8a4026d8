import type {
  KubernetesObject,
  V1Job,
  V1PodSpec,
  V1PolicyRule,
  V1Role,
  V1RoleBinding,
  V1Secret,
} from '@kubernetes/client-node';
import { groupBy } from '../../../common/collections.ts';
import { RESOURCES, type Ref } from '../../kubernetes/api/objects.ts';
import { NAME_LABEL } from '../../kubernetes/labels.ts';
import {
  metadataOf,
  NOT_EVICTED,
  podSpecOf,
  quantities,
  SECRET,
  secretVariable,
} from '../../kubernetes/manifests/common.ts';
import { PROXY_PORT, RELEASE_FOLDER, RUNTIME_FOLDER } from '../../kubernetes/pods/protocol.ts';
import { UNDO_NAME } from '../undo.ts';
import type { WatchdogRelease } from './protocol.ts';

/** The name of its Job in the cluster. */
export const WATCHDOG = 'guardian';
/**
 * The name of the watchdog's Role in the user's namespace. Only one Role can have this name, so it also locks out a
 * second run.
 */
export const CLAIM = 'marathon-sre';
const RBAC = 'rbac.authorization.k8s.io';

export interface NamespaceRef {
  name: string;
  uid: string;
}

/** A Role and its binding, which let the watchdog restore these objects and change no others. */
export function grantOf(namespace: string, runNamespace: NamespaceRef, refs: readonly Ref[]): [V1Role, V1RoleBinding] {
  const rules = [...groupBy(refs, ({ kind }) => kind)].flatMap(([kind, some]): V1PolicyRule[] => [
    {
      apiGroups: [RESOURCES[kind].startsWith('apis/') ? 'apps' : ''],
      resources: [`${kind.toLowerCase()}s`],
      resourceNames: some.map(({ name }) => name),
      verbs: ['get', 'update'],
    },
    ...(kind === 'StatefulSet' ? [{ apiGroups: [''], resources: ['pods'], verbs: ['list', 'delete'] }] : []),
  ]);
  const metadata = {
    ...metadataOf(namespace, CLAIM),
    ownerReferences: [{ apiVersion: 'v1', kind: 'Namespace', ...runNamespace }],
  };
  const common = { apiVersion: `${RBAC}/v1`, metadata };
  return [
    { ...common, kind: 'Role', rules },
    {
      ...common,
      kind: 'RoleBinding',
      roleRef: { apiGroup: RBAC, kind: 'Role', name: CLAIM },
      subjects: [{ kind: 'ServiceAccount', name: 'default', namespace: runNamespace.name }],
    },
  ];
}

/** The watchdog's Secret, Role and Job. `runtime` names the ConfigMaps that hold its program. */
export function watchdogOf(
  runNamespace: NamespaceRef,
  release: WatchdogRelease,
  { image, token, runtime }: { image: string; token: string; runtime: readonly string[] },
): KubernetesObject[] {
  const stringData = { TOKEN: token, 'release.json': JSON.stringify(release) };
  const secret: V1Secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: metadataOf(runNamespace.name, SECRET),
    stringData,
  };
  const spec = podSpecOf(
    {
      image,
      command: ['node', `${RUNTIME_FOLDER}/${WATCHDOG}.mjs`],
      env: [secretVariable('TOKEN')],
      resources: { requests: quantities({ cpuMillis: 100, memoryMi: 128 }) },
      startupProbe: { tcpSocket: { port: PROXY_PORT }, periodSeconds: 1, failureThreshold: 600 },
      volumeMounts: [
        { name: 'runtime', mountPath: RUNTIME_FOLDER },
        { name: 'release', mountPath: RELEASE_FOLDER },
      ],
    },
    {
      automountServiceAccountToken: true,
      restartPolicy: 'OnFailure',
      volumes: [
        { name: 'runtime', projected: { sources: runtime.map((name) => ({ configMap: { name } })) } },
        { name: 'release', secret: { secretName: SECRET } },
      ],
    },
  );
  const grant = grantOf(runNamespace.name, runNamespace, [{ kind: 'ConfigMap', name: UNDO_NAME }]);
  return [secret, ...grant, jobOf(runNamespace.name, WATCHDOG, spec, 1000)];
}

export function jobOf(namespace: string, name: string, spec: V1PodSpec, backoffLimit: number): V1Job {
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: metadataOf(namespace, name),
    spec: { backoffLimit, template: { metadata: { labels: { [NAME_LABEL]: name }, annotations: NOT_EVICTED }, spec } },
  };
}
