import type { KubernetesObject, V1Job, V1Pod, V1PodSpec, V1Secret } from '@kubernetes/client-node';
import type { Secrets } from '../../../agent-runtime/settings.ts';
import { NAME_LABEL, OURS } from '../../../venues/kubernetes/labels.ts';
import {
  metadataOf,
  NOT_EVICTED,
  podSpecOf,
  quantities,
  SECRET,
  type Size,
  secretVariable,
  serviceOf,
} from '../../../venues/kubernetes/manifests/common.ts';
import { ADMIN_PORT, CONTROL } from '../../../venues/kubernetes/pods/protocol.ts';
import { DATA_FOLDER, EXIT_NO_RETRY, PRODUCT_FOLDER, SECRETS_FOLDER } from './protocol.ts';

export const WORKER = 'worker';
const SECRETS_VOLUME = 'confidences';
const RETRIES_PER_CELL = 3;
/** A worker that is told to end saves its run first. */
const GRACE_SECONDS = 60;
/** Requests only: a worker uses a second core where there is one to spare. */
const SIZES = { hub: { cpuMillis: 50, memoryMi: 128 }, worker: { cpuMillis: 800, memoryMi: 512 } } satisfies Record<
  string,
  Size
>;

export interface PodSettings {
  namespace: string;
  image: string;
}

export function hubOf(settings: PodSettings, token: string, secrets: readonly Secrets[]): KubernetesObject[] {
  const { namespace } = settings;
  const secret = (name: string, stringData: Record<string, string>): V1Secret => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: metadataOf(namespace, name),
    stringData,
  });
  const pod: V1Pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...metadataOf(namespace, CONTROL, { [NAME_LABEL]: CONTROL }),
      annotations: NOT_EVICTED,
    },
    spec: podSpecFor(settings, 'hub'),
  };
  return [
    secret(SECRET, { TOKEN: token }),
    secret(SECRETS_VOLUME, Object.fromEntries(secrets.map((each, index) => [index, JSON.stringify(each)]))),
    serviceOf(namespace, CONTROL, [ADMIN_PORT]),
    pod,
  ];
}

/** Kubernetes starts the lowest indexes first, and tries a cell again when its pod fails. A drained node costs no try. */
export function jobOf(settings: PodSettings, completions: number, parallelism: number): V1Job {
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: metadataOf(settings.namespace, WORKER),
    spec: {
      completionMode: 'Indexed',
      completions,
      parallelism,
      backoffLimitPerIndex: RETRIES_PER_CELL,
      podFailurePolicy: {
        rules: [
          { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
          { action: 'FailIndex', onExitCodes: { operator: 'In', values: [EXIT_NO_RETRY] } },
        ],
      },
      template: { metadata: { labels: { ...OURS, [NAME_LABEL]: WORKER } }, spec: podSpecFor(settings, 'worker') },
    },
  };
}

function podSpecFor({ image }: PodSettings, program: keyof typeof SIZES): V1PodSpec {
  const works = program === 'worker';
  return podSpecOf(
    {
      image,
      command: ['node', `${PRODUCT_FOLDER}/dist/orchestrator/sweeps/kubernetes/${program}.js`],
      env: [secretVariable('TOKEN'), { name: 'HOME', value: '/tmp' }],
      resources: { requests: quantities(SIZES[program]) },
      terminationMessagePolicy: 'FallbackToLogsOnError',
      readinessProbe: works ? undefined : { tcpSocket: { port: ADMIN_PORT }, periodSeconds: 1 },
      volumeMounts: [
        { name: 'data', mountPath: DATA_FOLDER },
        ...(works ? [{ name: SECRETS_VOLUME, mountPath: SECRETS_FOLDER }] : []),
      ],
    },
    {
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: GRACE_SECONDS,
      volumes: [
        { name: 'data', emptyDir: {} },
        ...(works ? [{ name: SECRETS_VOLUME, secret: { secretName: SECRETS_VOLUME } }] : []),
      ],
    },
  );
}
