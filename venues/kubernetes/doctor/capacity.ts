import { quantityToScalar } from '@kubernetes/client-node/dist/util.js';
import { sum } from '../../../common/collections.ts';
import type { Application } from '../../application.ts';
import type { ClusterApi } from '../api/api.ts';
import type { ZoneNames } from '../labels.ts';
import { PLATFORM_REQUESTS } from '../manifests/platform.ts';
import { SERVICE_REQUESTS } from '../manifests/workload.ts';
import type { Check } from './check.ts';
import { usableNodes, zoneOf } from './zones.ts';

/** Room in each zone for the new pods of rollouts that overlap. */
const SURGE_PODS = 4;

/**
 * Compares what a run's pods request with what other pods have not requested of the nodes. Half of the platform's pods
 * count against each zone.
 */
export async function checkCapacity(
  api: ClusterApi,
  application: Application,
  zones: ZoneNames,
  autoscales = false,
): Promise<Omit<Check, 'need'>> {
  const nodes = await usableNodes(api);
  const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
  const { items: pods } = await api.request('list pods', () => api.core.listPodForAllNamespaces({ fieldSelector }));
  const platform = Object.values(PLATFORM_REQUESTS);
  const services = application.services.length + SURGE_PODS;
  const neededOf = (field: 'cpuMillis' | 'memoryMi'): number =>
    services * SERVICE_REQUESTS[field] + sum(platform.map((each) => each[field])) / 2;
  const needs = [
    { resource: 'cpu', unit: 'm of CPU', scale: 1000, needed: neededOf('cpuMillis') },
    { resource: 'memory', unit: ' MiB of memory', scale: 2 ** -20, needed: neededOf('memoryMi') },
    { resource: 'pods', unit: ' pods', scale: 1, needed: services + platform.length / 2 },
  ];
  const amount = (quantity: string | undefined): number => Number(quantityToScalar(quantity ?? '0'));
  const lacks = Object.values(zones).flatMap((zone) => {
    const inZone = nodes.filter((node) => zoneOf(node) === zone);
    const placed = pods.filter(({ spec }) => inZone.some(({ metadata }) => metadata?.name === spec?.nodeName));
    const containers = placed.flatMap(({ spec }) => spec?.containers ?? []);
    return needs.flatMap(({ resource, unit, scale, needed }) => {
      const taken =
        resource === 'pods'
          ? placed.length
          : sum(containers.map(({ resources }) => amount(resources?.requests?.[resource])));
      const free = Math.floor(
        scale * (sum(inZone.map(({ status }) => amount(status?.allocatable?.[resource]))) - taken),
      );
      return free >= needed ? [] : `${zone} has room for ${free}${unit} and needs ${needed}`;
    });
  });
  if (lacks.length === 0)
    return { ok: true, detail: `each zone has room for ${needs.map(({ needed, unit }) => needed + unit).join(', ')}` };
  const lack = lacks.join('; ');
  return autoscales
    ? { ok: true, warning: true, detail: `${lack}; the run will wait for the cluster to add nodes` }
    : {
        ok: false,
        detail: `${lack}; add nodes, free some with marathon cleanup, or pass --autoscales if the cluster adds them`,
      };
}
