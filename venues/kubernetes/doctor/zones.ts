import type { V1Node } from '@kubernetes/client-node';
import { unique } from '../../../common/collections.ts';
import { suggest } from '../../../common/suggest.ts';
import type { ClusterApi } from '../api/api.ts';
import { NODE_OS_LABEL, NODE_ZONE_LABEL, type ZoneNames } from '../labels.ts';
import type { ClusterOptions } from '../options.ts';
import type { Check } from './check.ts';

/** The Linux nodes that are ready and accept any pod. */
export async function usableNodes(api: ClusterApi): Promise<V1Node[]> {
  const { items } = await api.request('list nodes', () => api.core.listNode());
  return items.filter(
    ({ metadata, spec, status }) =>
      (metadata?.labels?.[NODE_OS_LABEL] ?? 'linux') === 'linux' &&
      !spec?.unschedulable &&
      !spec?.taints?.some(({ effect }) => effect !== 'PreferNoSchedule') &&
      status?.conditions?.some((condition) => condition.type === 'Ready' && condition.status === 'True'),
  );
}

export function zoneOf({ metadata }: V1Node): string | undefined {
  return metadata?.labels?.[NODE_ZONE_LABEL];
}

/** The application's two zones are those that the user names, or else the cluster's first two by name. */
export async function checkZones(
  api: ClusterApi,
  { zones, autoscales }: Pick<ClusterOptions, 'zones' | 'autoscales'>,
): Promise<Omit<Check, 'need'> & { names?: ZoneNames }> {
  const nodes = await usableNodes(api);
  const known = unique(nodes.flatMap((node) => zoneOf(node) ?? [])).sort();
  const empty = autoscales ? undefined : zones?.find((zone) => !known.includes(zone));
  if (empty !== undefined) {
    const cure = `pass --autoscales if the cluster will add one${known.length > 0 ? `, or else ${suggest(empty, known)}` : ''}`;
    return { ok: false, detail: `no usable node is in the zone "${empty}"; ${cure}` };
  }
  const [first, second] = zones ?? known;
  if (first && second) {
    return {
      ok: true,
      detail: `zone-a is ${first} and zone-b is ${second}`,
      names: { 'zone-a': first, 'zone-b': second },
    };
  }
  if (autoscales) return { ok: false, detail: 'fewer than two zones have nodes now; name two with --zones' };
  if (nodes.length < 2) {
    return {
      ok: false,
      detail: `two nodes must be ready, untainted and not cordoned, and ${nodes.length} is; add a worker node for each zone`,
    };
  }
  const spare = nodes.filter((node) => !zoneOf(node));
  const wanted = ['zone-a', 'zone-b'].filter((zone) => zone !== first).slice(0, first ? 1 : 2);
  const commands = wanted.map(
    (zone, index) =>
      `kubectl --context ${api.config.getCurrentContext()} label node ${spare[index]?.metadata?.name} ${NODE_ZONE_LABEL}=${zone}`,
  );
  const cure =
    spare.length >= wanted.length
      ? `label them:\n${commands.join('\n')}`
      : `all are in ${first}, so add a node in another zone`;
  return { ok: false, detail: `nodes must have two values of the label ${NODE_ZONE_LABEL}; ${cure}` };
}
