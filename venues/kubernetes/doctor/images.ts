import { unique } from '../../../common/collections.ts';
import type { ClusterApi } from '../api/api.ts';
import { NODE_ZONE_LABEL } from '../labels.ts';
import { type ManifestContext, podSpecOf } from '../manifests/common.ts';
import { passwdOf } from '../manifests/platform.ts';
import type { Finding } from './check.ts';
import { runPod } from './run-pod.ts';

const MAX_OUTPUT_CHARS = 300;

/** `initdb --show` writes nothing, but looks up its user and its files as a real start does. */
const PROGRAMS = [
  { key: 'node', program: 'node', oldest: 20, command: ['node', '--version'] },
  {
    key: 'postgres',
    program: 'postgres',
    oldest: 14,
    command: ['sh', '-c', 'postgres --version && initdb --show -D /tmp/pg'],
  },
  { key: 'redis', program: 'redis-server', oldest: 7, command: ['redis-server', '--version'] },
] as const;

/** Runs each image's program once in each zone. This also pulls the images for the run. */
export async function checkImages(
  api: ClusterApi,
  { namespace, images, zones }: Omit<ManifestContext, 'runtime'>,
  signal?: AbortSignal,
): Promise<Finding> {
  const passwd = passwdOf(namespace);
  const problemOf = async (
    { key, program, oldest, command }: (typeof PROGRAMS)[number],
    [zone, nodeZone]: [string, string],
  ): Promise<string[]> => {
    const isDatabase = key === 'postgres';
    const spec = podSpecOf(
      { image: images[key], command: [...command], volumeMounts: isDatabase ? [passwd.mount] : [] },
      { nodeSelector: { [NODE_ZONE_LABEL]: nodeZone }, volumes: isDatabase ? [passwd.volume] : [] },
    );
    const ending = await runPod(api, { namespace, name: `${key}-${zone}` }, spec, signal);
    const cure = `name another with --${key}-image`;
    if ('waitingBecause' in ending)
      return [`${images[key]} cannot be pulled (${ending.waitingBecause}); load it into the cluster, or ${cure}`];
    const said = ending.output.trim().split('\n').at(-1)?.slice(0, MAX_OUTPUT_CHARS);
    if (ending.exitCode !== 0) return [`${images[key]} cannot run ${program}${said ? ` (${said})` : ''}; ${cure}`];
    const version = Number(/(\d+)\.\d+/.exec(ending.output)?.[1]);
    return version >= oldest
      ? []
      : [`${images[key]} has ${program} ${version}, and ${oldest} or later is needed; ${cure}`];
  };
  await api.apply(passwd.configMap);
  const problems = await Promise.all(
    PROGRAMS.flatMap((each) => Object.entries(zones).map((zone) => problemOf(each, zone))),
  );
  const distinct = unique(problems.flat());
  return {
    ok: distinct.length === 0,
    detail: distinct.join('\n') || `${Object.values(images).join(', ')} run in both zones`,
  };
}
