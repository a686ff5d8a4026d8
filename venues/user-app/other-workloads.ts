import type { V1Deployment, V1Pod, V1PodTemplateSpec } from '@kubernetes/client-node';
import { type ApiObject, failureMessageOf, nameOf, type Rest } from '../kubernetes/api/objects.ts';

/** What runs in a namespace besides Deployments and StatefulSets. It gets no fault, and no fault may reach it. */

export interface OtherWorkload {
  /** Its kind and its name. */
  title: string;
  /** Its pods' template, in the place where a Deployment has it. */
  controller: V1Deployment;
  /** A batch job's pods often have a service's labels without being meant to take its requests. */
  serves: boolean;
}

export interface OtherWorkloads {
  found: OtherWorkload[];
  /** The resources that this user may not list. */
  unlisted: string[];
}

interface Templated extends ApiObject {
  spec?: {
    template?: V1PodTemplateSpec;
    jobTemplate?: { spec?: { template?: V1PodTemplateSpec } };
    /** An Argo Rollout may take its template from a Deployment. */
    workloadRef?: { name?: string };
  };
}

/** These may have no pod at the moment. Any other kind is known by its pods. */
const KINDS = [
  { kind: 'DaemonSet', group: 'apps/v1', resource: 'daemonsets' },
  { kind: 'CronJob', group: 'batch/v1', resource: 'cronjobs' },
  { kind: 'Rollout', group: 'argoproj.io/v1alpha1', resource: 'rollouts' },
];

/** The kind and name of what made a pod. A ReplicaSet is named after its Deployment or its Rollout. */
export function ownerOf(pod: V1Pod): string {
  const { kind, name } = pod.metadata?.ownerReferences?.[0] ?? { kind: 'Pod', name: nameOf(pod) };
  if (kind !== 'ReplicaSet') return `${kind} ${name}`;
  const isRollout = pod.metadata?.labels?.['rollouts-pod-template-hash'] !== undefined;
  return `${isRollout ? 'Rollout' : 'Deployment'} ${name.replace(/-[^-]*$/, '')}`;
}

export async function otherWorkloadsIn(
  rest: Rest,
  namespace: string,
  known: Record<'Deployment' | 'StatefulSet', V1Deployment[]>,
): Promise<OtherWorkloads> {
  const unlisted: string[] = [];
  const itemsOf = async <T>(root: string, resource: string): Promise<T[]> => {
    const answer = await rest('GET', `/${root}/namespaces/${namespace}/${resource}`);
    if (answer.status === 200) return (answer.body as { items: T[] }).items;
    // A server checks permissions first, so it also refuses a resource that it does not have.
    if (answer.status === 403 && (await rest('GET', `/${root}`)).status !== 404) unlisted.push(resource);
    if (answer.status === 403 || answer.status === 404) return [];
    throw new Error(`cannot list ${resource}: ${failureMessageOf(answer)}`);
  };
  const templates = new Map<string, V1PodTemplateSpec | undefined>();
  for (const { kind, group, resource } of KINDS) {
    for (const each of await itemsOf<Templated>(`apis/${group}`, resource)) {
      const { template, jobTemplate, workloadRef } = each.spec ?? {};
      const referred = known.Deployment.find((deployment) => nameOf(deployment) === workloadRef?.name);
      templates.set(`${kind} ${nameOf(each)}`, referred?.spec?.template ?? jobTemplate?.spec?.template ?? template);
    }
  }
  const usual = (['Deployment', 'StatefulSet'] as const).flatMap((kind) =>
    known[kind].map((each) => `${kind} ${nameOf(each)}`),
  );
  for (const pod of await itemsOf<V1Pod>('api/v1', 'pods')) {
    const title = ownerOf(pod);
    const isOver = pod.metadata?.deletionTimestamp || ['Succeeded', 'Failed'].includes(pod.status?.phase ?? '');
    if (!isOver && !usual.includes(title) && !templates.has(title)) templates.set(title, pod);
  }
  const found = [...templates].map(([title, template = {}]) => ({
    title,
    controller: { spec: { selector: {}, template } },
    serves: !/^(Cron)?Job /.test(title),
  }));
  return { found, unlisted };
}
