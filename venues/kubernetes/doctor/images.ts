import type { V1Pod } from '@kubernetes/client-node';
import { unique } from '../../../common/collections.ts';
import { MINUTE } from '../../../common/duration.ts';
import type { ClusterApi } from '../api/api.ts';
import { until } from '../api/until.ts';
import { NODE_ZONE_LABEL, type ZoneNames } from '../labels.ts';
import { metadataOf, podSpecOf } from '../manifests/common.ts';
import { RunNamespace } from '../namespace.ts';
import type { Images } from '../options.ts';
import type { Check } from './check.ts';

const PULL_MS = 10 * MINUTE;
const PROGRAMS = [
  { key: 'node', program: 'node', oldest: 20 },
  { key: 'postgres', program: 'postgres', oldest: 14 },
  { key: 'redis', program: 'redis-server', oldest: 7 },
] as const;

/** Runs each image's program once in each zone, in a namespace made for that. This also pulls the images for the run. */
export async function checkImages(
  api: ClusterApi,
  images: Images,
  zones: ZoneNames,
  signal?: AbortSignal,
): Promise<Omit<Check, 'need'>> {
  const scratch = new RunNamespace(api);
  const namespace = scratch.name;
  const problemOf = async (
    { key, program, oldest }: (typeof PROGRAMS)[number],
    [zone, nodeZone]: [string, string],
  ): Promise<string[]> => {
    const name = `${key}-${zone}`;
    const spec = podSpecOf(
      { image: images[key], command: [program, '--version'] },
      { restartPolicy: 'Never', nodeSelector: { [NODE_ZONE_LABEL]: nodeZone } },
    );
    const pod: V1Pod = { apiVersion: 'v1', kind: 'Pod', metadata: metadataOf(namespace, name), spec };
    await api.apply(pod);
    const outcome = await until(`${images[key]} to run in ${nodeZone}`, PULL_MS, async () => {
      signal?.throwIfAborted();
      const { items } = await api.request('list pods', () =>
        api.core.listNamespacedPod({ namespace, fieldSelector: `metadata.name=${name}` }),
      );
      const { waiting, terminated } = items[0]?.status?.containerStatuses?.[0]?.state ?? {};
      return terminated ?? (waiting?.reason === 'ContainerCreating' ? undefined : waiting);
    });
    const cure = `name another with --${key}-image`;
    if (!('exitCode' in outcome))
      return [`${images[key]} cannot be pulled (${outcome.reason}); load it into the cluster, or ${cure}`];
    if (outcome.exitCode !== 0) return [`${images[key]} cannot run ${program}; ${cure}`];
    const said = await api.request(`read the log of ${name}`, () => api.core.readNamespacedPodLog({ namespace, name }));
    const version = Number(/(\d+)\.\d+/.exec(said)?.[1]);
    return version >= oldest
      ? []
      : [`${images[key]} has ${program} ${version}, and ${oldest} or later is needed; ${cure}`];
  };
  try {
    await scratch.create();
    const problems = await Promise.all(
      PROGRAMS.flatMap((each) => Object.entries(zones).map((zone) => problemOf(each, zone))),
    );
    const distinct = unique(problems.flat());
    return {
      ok: distinct.length === 0,
      detail: distinct.join('\n') || `${Object.values(images).join(', ')} run in both zones`,
    };
  } finally {
    await scratch.release(api, false);
  }
}
