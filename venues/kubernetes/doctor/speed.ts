import { sum } from '../../../common/collections.ts';
import { builtPath } from '../../../common/product.ts';
import { type Application, MIN_TRAFFIC, ZONES } from '../../application.ts';
import type { ClusterApi } from '../api/api.ts';
import { NODE_ZONE_LABEL, type ZoneNames } from '../labels.ts';
import { podSpecOf, quantities } from '../manifests/common.ts';
import { bundledConfigMaps } from '../manifests/runtime.ts';
import { SERVICE_REQUESTS } from '../manifests/workload.ts';
import { RUNTIME_FOLDER } from '../pods/protocol.ts';
import type { Finding } from './check.ts';
import { runPod } from './run-pod.ts';
import { usableNodes, zoneOf } from './zones.ts';

/**
 * The CPU that a zone spends, in the copies that `pods/speed.ts` counts: on each planned request, with its share of the
 * stores and the load generator, and on each service's pod in an idle second. Measured with `shop` on the local cluster.
 */
const COPIES = { perRequest: 500, perService: 250 };
/** The rest is for rollouts, probes and the retries that faults cause. */
const USABLE_SHARE = 0.4;

/** Measures a node of each zone at the same time, and takes the zone's other nodes to be alike. */
export async function checkSpeed(
  api: ClusterApi,
  application: Application,
  { namespace, image, zones, traffic }: { namespace: string; image: string; zones: ZoneNames; traffic: number },
  signal?: AbortSignal,
): Promise<Finding> {
  const programs = await bundledConfigMaps(namespace, { speed: builtPath('venues/kubernetes/pods/speed') });
  const sources = programs.map(({ metadata }) => ({ configMap: { name: metadata?.name ?? '' } }));
  const measure = async (name: string, nodeZone: string): Promise<number> => {
    const spec = podSpecOf(
      {
        image,
        command: ['node', `${RUNTIME_FOLDER}/speed.mjs`],
        resources: { requests: quantities(SERVICE_REQUESTS) },
        volumeMounts: [{ name: 'runtime', mountPath: RUNTIME_FOLDER }],
      },
      { nodeSelector: { [NODE_ZONE_LABEL]: nodeZone }, volumes: [{ name: 'runtime', projected: { sources } }] },
    );
    const ending = await runPod(api, { namespace, name }, spec, signal);
    const copies = 'output' in ending ? Number(ending.output) : 0;
    if (!(copies > 0)) throw new Error(`the pod that measures ${nodeZone} gave no figure`);
    // An autoscaler may have added the zone's first node for this pod.
    const nodes = (await usableNodes(api)).filter((node) => zoneOf(node) === nodeZone);
    return copies * Math.max(1, nodes.length);
  };
  for (const program of programs) await api.apply(program);
  const speeds = await Promise.all(ZONES.map((zone) => measure(`speed-${zone}`, zones[zone])));
  return speedFinding(application, traffic, Math.min(...speeds));
}

/** `copiesPerSecond` is what the slower zone has to spare. `traffic` is a share of the application's usual traffic. */
export function speedFinding({ name, services }: Application, traffic: number, copiesPerSecond: number): Finding {
  const idle = (services.length * COPIES.perService) / copiesPerSecond;
  const usual = (sum(services.map(({ plannedRps }) => plannedRps)) * COPIES.perRequest) / copiesPerSecond;
  const share = idle + traffic * usual;
  const need = `${name} would use about ${Math.round(100 * share)}% of the slower zone's spare CPU`;
  if (share <= USABLE_SHARE) return { ok: true, detail: need };
  const fitting = Math.floor((10 * (USABLE_SHARE - idle)) / usual) / 10;
  const cure = fitting >= MIN_TRAFFIC ? `use faster nodes, or --traffic ${fitting}` : 'use faster nodes';
  return {
    ok: true,
    warning: true,
    detail: `${need}; past ${100 * USABLE_SHARE}% healthy services raise alerts and faults are spoiled; ${cure}`,
  };
}
