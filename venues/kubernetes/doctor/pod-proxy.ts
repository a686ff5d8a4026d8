import type { V1Pod, V1PodSpec } from '@kubernetes/client-node';
import { MINUTE, SECOND } from '../../../common/duration.ts';
import { InputError, messageOf } from '../../../common/errors.ts';
import { ClusterApi } from '../api/api.ts';
import { controlClient } from '../api/control-client.ts';
import { list, nameOf, pathOf } from '../api/objects.ts';
import { until } from '../api/until.ts';
import { NAME_LABEL } from '../labels.ts';
import { mainContainerOf, podSpecOf } from '../manifests/common.ts';
import { PROXY_PORT } from '../pods/protocol.ts';
import type { Finding } from './check.ts';

export const PROXY_CHECK = 'proxy-check';
const READY_WITHIN_MS = 10 * MINUTE;
/** A firewall drops the packets, so the call ends only when it is given up. */
const ANSWER_WITHIN_MS = 20 * SECOND;

/** A pod that answers every call. */
export function proxyCheckSpec(image: string): V1PodSpec {
  const program = `require('node:http').createServer((_, response) => response.end('{}')).listen(${PROXY_PORT})`;
  const startupProbe = { tcpSocket: { port: PROXY_PORT }, periodSeconds: 1, failureThreshold: 600 };
  return podSpecOf({ image, command: ['node', '-e', program], startupProbe }, { restartPolicy: 'Never' });
}

/** Waits for the pod that has this name in its label, and calls it as a run would. Resolves with the pod's name. */
export async function reachPod(
  api: ClusterApi,
  { namespace, name, token = '' }: { namespace: string; name: string; token?: string },
  signal?: AbortSignal,
): Promise<string> {
  const path = `${pathOf(namespace, 'Pod')}?labelSelector=${encodeURIComponent(`${NAME_LABEL}=${name}`)}`;
  const pod = await until(`the pod ${name} to start`, READY_WITHIN_MS, async () => {
    signal?.throwIfAborted();
    const [first] = (await list<V1Pod>(api.rest, path)).items;
    const { ready, state, image } = mainContainerOf(first) ?? {};
    const cure = 'name another with --node-image';
    if (state?.waiting?.reason === 'ImagePullBackOff')
      throw new InputError(`${image} cannot be pulled; load it into the cluster, or ${cure}`);
    if (first?.status?.phase === 'Failed') throw new InputError(`${image} cannot run node; ${cure}`);
    return ready && first ? nameOf(first) : undefined;
  });
  const impatient = new ClusterApi(api.config, ANSWER_WITHIN_MS);
  try {
    await controlClient<{ beat(): Promise<void> }>(impatient, namespace, token, { pod })('beat');
    return pod;
  } catch (error) {
    const cure = `firewalls, NetworkPolicies and meshes must let the API server reach pods on TCP port ${PROXY_PORT}`;
    throw new InputError(`${messageOf(error)}; ${cure}`);
  } finally {
    impatient.close();
  }
}

/** Calls the pod of `proxyCheckSpec`, which the caller has created in `namespace`. */
export async function checkPodProxy(api: ClusterApi, namespace: string, signal?: AbortSignal): Promise<Finding> {
  await reachPod(api, { namespace, name: PROXY_CHECK }, signal);
  return { ok: true, detail: `the API server reaches pods on port ${PROXY_PORT}` };
}
