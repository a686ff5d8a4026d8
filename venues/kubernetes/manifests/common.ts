import type {
  V1Container,
  V1ContainerStatus,
  V1EnvVar,
  V1ObjectMeta,
  V1Pod,
  V1PodSpec,
  V1Service,
} from '@kubernetes/client-node';
import { NAME_LABEL, NODE_OS_LABEL, OURS, type ZoneNames } from '../labels.ts';
import type { Images } from '../options.ts';
import type { Variable } from '../pods/environment.ts';
import { ADMIN_PORT, RELEASE_FOLDER, RUNTIME_FOLDER } from '../pods/protocol.ts';

export const SECRET = 'credentials';
export const SCRAPED = { 'prometheus.io/scrape': 'true', 'prometheus.io/port': String(ADMIN_PORT) };
/** Karpenter keeps moving pods to pack its nodes, and a pod that it replaces would be an outage or a repair. */
export const NOT_CONSOLIDATED = { 'karpenter.sh/do-not-disrupt': 'true' };
/** For a pod that the run cannot do without. */
export const NOT_EVICTED = { ...NOT_CONSOLIDATED, 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false' };
/** The name of the container in each of our pods. A cluster may add others, before it or after it. */
export const MAIN_CONTAINER = 'main';
export const USER = 999;

/** What all of one run's manifests depend on. */
export interface ManifestContext {
  namespace: string;
  images: Images;
  zones: ZoneNames;
  /** The names of the runtime's ConfigMaps. */
  runtime: readonly string[];
  /** The services' image tags exist as they are written in their settings, so no stock image stands in for them. */
  hasRegistry?: boolean;
}

export interface Size {
  cpuMillis: number;
  memoryMi: number;
}

export function quantities({ cpuMillis, memoryMi }: Size): Record<string, string> {
  return { cpu: `${cpuMillis}m`, memory: `${memoryMi}Mi` };
}

export function metadataOf(namespace: string, name: string, labels: Record<string, string> = {}): V1ObjectMeta {
  return { namespace, name, labels: { ...OURS, ...labels } };
}

export function secretVariable(name: Variable): V1EnvVar {
  return { name, valueFrom: { secretKeyRef: { name: SECRET, key: name } } };
}

/** A pod that meets the `restricted` Pod Security Standard, and has no way to the API server. */
export function podSpecOf(container: Omit<V1Container, 'name'>, rest: Partial<V1PodSpec> = {}): V1PodSpec {
  const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  return {
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: USER,
      runAsGroup: USER,
      fsGroup: USER,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [{ name: MAIN_CONTAINER, imagePullPolicy: 'IfNotPresent', securityContext, ...container }],
    terminationGracePeriodSeconds: 1,
    ...rest,
    nodeSelector: { [NODE_OS_LABEL]: 'linux', ...rest.nodeSelector },
  };
}

export function mainContainerOf(pod: V1Pod | undefined): V1ContainerStatus | undefined {
  return pod?.status?.containerStatuses?.find(({ name }) => name === MAIN_CONTAINER);
}

/** The mounts and volumes of a pod that runs our runtime on the release in the named ConfigMap. */
export function runtimeVolumes(
  site: ManifestContext,
  release: string,
): Pick<V1Container, 'volumeMounts'> & Pick<V1PodSpec, 'volumes'> {
  return {
    volumeMounts: [
      { name: 'runtime', mountPath: RUNTIME_FOLDER },
      { name: 'release', mountPath: RELEASE_FOLDER },
    ],
    volumes: [
      { name: 'runtime', projected: { sources: site.runtime.map((name) => ({ configMap: { name } })) } },
      { name: 'release', configMap: { name: release } },
    ],
  };
}

export function serviceOf(
  namespace: string,
  name: string,
  ports: readonly number[],
  spec: V1Service['spec'] = {},
): V1Service {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: metadataOf(namespace, name),
    spec: { selector: { [NAME_LABEL]: name }, ports: ports.map((port) => ({ name: `tcp-${port}`, port })), ...spec },
  };
}
