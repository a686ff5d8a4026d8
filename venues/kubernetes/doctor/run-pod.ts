import type { V1Pod, V1PodSpec } from '@kubernetes/client-node';
import { MINUTE } from '../../../common/duration.ts';
import type { ClusterApi } from '../api/api.ts';
import { ignoring } from '../api/retry.ts';
import { until } from '../api/until.ts';
import { NAME_LABEL } from '../labels.ts';
import { MAIN_CONTAINER, mainContainerOf, metadataOf } from '../manifests/common.ts';

const PULL_MS = 10 * MINUTE;
const STARTING = ['ContainerCreating', 'PodInitializing'];

export type PodEnding = { waitingBecause: string | undefined } | { exitCode: number; output: string };

export function podOf(namespace: string, name: string, spec: Pick<V1PodSpec, keyof V1PodSpec>): V1Pod {
  const metadata = metadataOf(namespace, name, { [NAME_LABEL]: name });
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...spec, restartPolicy: 'Never' } };
}

/** Creates a pod of one container, and waits until that has ended or cannot start. */
export async function runPod(
  api: ClusterApi,
  { namespace, name }: { namespace: string; name: string },
  spec: V1PodSpec,
  signal?: AbortSignal,
): Promise<PodEnding> {
  await api.apply(podOf(namespace, name, spec));
  const state = await until(`${spec.containers[0]?.image} to run in the pod ${name}`, PULL_MS, async () => {
    signal?.throwIfAborted();
    const { items } = await api.request('list pods', () =>
      api.core.listNamespacedPod({ namespace, fieldSelector: `metadata.name=${name}` }),
    );
    const { waiting, terminated } = mainContainerOf(items[0])?.state ?? {};
    return terminated ?? (STARTING.includes(waiting?.reason ?? '') ? undefined : waiting);
  });
  if (!('exitCode' in state)) return { waitingBecause: state.reason };
  const query = { namespace, name, container: MAIN_CONTAINER };
  const reading = api.request(`read the log of ${name}`, () => api.core.readNamespacedPodLog(query));
  // A container that could not be started has no log.
  const output = await (state.exitCode === 0 ? reading : reading.catch(ignoring(400)));
  return { exitCode: state.exitCode, output: output ?? '' };
}
