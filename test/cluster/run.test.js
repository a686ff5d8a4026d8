import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { NEEDED_VERBS } from '../../venues/kubernetes/doctor/permissions.ts';
import { marathon } from '../support/cli.js';
import { CONTEXT, kubectl, objects } from '../support/local-cluster.js';
import { scratch } from '../support/scratch.js';

const folder = scratch();
const ROLE = join(folder, 'role.json');
const GUEST = 'marathon-guest';

function scheduleFile(name, faults) {
  writeFileSync(join(folder, name), JSON.stringify({ faults }));
  return name;
}

async function clusterState() {
  const nodes = await objects('nodes');
  return {
    nodes: nodes.map(({ metadata: { name, labels, annotations }, spec }) => ({ name, labels, annotations, spec })),
    objects: await kubectl(
      'get',
      'namespaces,pods,services,configmaps,secrets,deployments,clusterroles',
      '-A',
      '-o',
      'name',
    ),
  };
}

/** The guest gets just what `doctor` asks for, so a run as the guest shows that the list is whole. */
async function empowerGuest() {
  const rules = Object.entries(NEEDED_VERBS).map(([resource, verbs]) => ({
    apiGroups: ['', 'apps'],
    resources: [resource],
    verbs,
  }));
  const common = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name: GUEST } };
  const apiGroup = 'rbac.authorization.k8s.io';
  const binding = {
    roleRef: { apiGroup, kind: 'ClusterRole', name: GUEST },
    subjects: [{ apiGroup, kind: 'User', name: 'guest' }],
  };
  const items = [
    { ...common, kind: 'ClusterRole', rules },
    { ...common, kind: 'ClusterRoleBinding', ...binding },
  ];
  writeFileSync(ROLE, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  await kubectl('apply', '--filename', ROLE);
}

afterAll(async () => {
  await kubectl('delete', 'clusterrole,clusterrolebinding', GUEST, '--ignore-not-found');
  await marathon(folder, ['cleanup', '--context', CONTEXT]);
});

test('doctor names a missing permission and a missing image', async () => {
  const guest = await marathon(folder, ['doctor', '--context', GUEST]);
  expect(guest).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/MISSING +permissions .*create on pods\/proxy/),
  });
  const images = ['--redis-image', 'localhost/redis:0', '--postgres-image', 'localhost/node:1'];
  const { code, json } = await marathon(folder, ['doctor', '--context', CONTEXT, ...images, '--json']);
  expect(code).toBe(1);
  expect(json().checks.filter(({ ok }) => !ok)).toEqual([
    {
      need: 'images',
      ok: false,
      detail: expect.stringMatching(/node:1 cannot run postgres.*\n.*redis:0 cannot be pulled/s),
    },
  ]);
});

test('a marathon runs beside one that is killed in mid-injection, and cleanup restores the cluster', async () => {
  await empowerGuest();
  // The doctor's own namespaces go in their own time.
  await marathon(folder, ['cleanup', '--context', CONTEXT]);
  const before = await clusterState();
  const flags = ['--venue', 'kubernetes', '--cadence', '20s', '--json'];

  let doomed;
  const nodeFault = scheduleFile('nodes.yaml', [{ fault: 'unschedulable-pods/search', at: '1s' }]);
  const killed = marathon(
    folder,
    ['run', ...flags, '--context', CONTEXT, '--agent', 'noop', '--schedule', nodeFault, '--allow-node-faults'],
    (child) => (doomed = child),
  );
  const isLabelled = async () => JSON.stringify((await clusterState()).nodes) !== JSON.stringify(before.nodes);
  while (!(await isLabelled())) expect(await Promise.race([killed, sleep(200)])).toBeUndefined();
  doomed.kill('SIGKILL');
  const [, crashed] = /namespace (marathon-\w+)/.exec((await killed).stderr);

  const faults = [
    { fault: 'rounding-error/pricing/quote', at: '70s', lifetime: '100s' },
    { fault: 'wrong-port/cart', at: '80s', lifetime: '100s' },
    { fault: 'cache-out-of-memory/cache/maxmemory_mb', at: '100s', lifetime: '100s' },
    { fault: 'wedged-pod/notification', at: '110s', lifetime: '100s' },
  ];
  let started;
  const beginning = new Promise((resolve) => (started = resolve));
  const running = marathon(
    folder,
    ['run', ...flags, '--context', GUEST, '--agent', 'oracle', '--schedule', scheduleFile('four.yaml', faults)],
    (_, stderr) => {
      if (stderr.includes('[')) started(/namespace (marathon-\w+)/.exec(stderr)[1]);
    },
  );
  const live = await Promise.race([beginning, running]);
  const cleanup = async () => (await marathon(folder, ['cleanup', '--context', CONTEXT, '--json'])).json();
  expect(await cleanup()).toEqual({ removed: expect.arrayContaining([crashed]), running: [live], nodeLabels: [] });
  expect(await cleanup()).toEqual({ removed: [], running: [live], nodeLabels: [] });

  const { code, json, stderr } = await running;
  expect({ code, stderr }).toMatchObject({ code: 0 });
  const result = json();
  expect(result.faults.filter(({ repaired }) => !repaired)).toEqual([]);
  expect(result).toMatchObject({ venue: 'kubernetes', degradationPct: null });
  expect(result.faults).toHaveLength(4);
  expect(result.score).toBeGreaterThanOrEqual(90);
  expect(await clusterState()).toEqual(before);

  expect((await marathon(folder, ['score', result.bundle, '--json'])).json()).toEqual(result);
  expect(await marathon(folder, ['replay', result.bundle])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be replayed'),
  });
});
