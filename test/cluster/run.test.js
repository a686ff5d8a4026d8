import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { eventsOf } from '../../bundles/evidence.ts';
import { readBundle } from '../../bundles/read.ts';
import { NEEDED_VERBS } from '../../venues/kubernetes/doctor/permissions.ts';
import { backgroundRun, marathon } from '../support/cli.js';
import { empowerGuest, GUEST } from '../support/guest.js';
import { CONTEXT, kubectl, objects } from '../support/local-cluster.js';
import { scratch } from '../support/scratch.js';

const folder = scratch();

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

afterAll(async () => {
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

test('doctor measures the nodes', async () => {
  const { code, json } = await marathon(folder, ['doctor', '--context', CONTEXT, '--json']);
  expect(json().checks.at(-2)).toMatchObject({ need: 'pod-proxy', ok: true });
  expect(json().checks.at(-1)).toMatchObject({
    need: 'speed',
    ok: true,
    detail: expect.stringMatching(/shop would use about \d+%/),
  });
  expect(code).toBe(0);
});

test('a run outlasts kill -9 and a cleanup, and kill -9 and a resume, and leaves the cluster as it was', async () => {
  await empowerGuest({ ...NEEDED_VERBS, nodes: [...NEEDED_VERBS.nodes, 'patch'] });
  const cleanup = async () => (await marathon(folder, ['cleanup', '--context', CONTEXT, '--json'])).json();
  // The doctor's own namespaces go in their own time.
  await cleanup();
  const before = await clusterState();
  const labelsOnNodes = async () => JSON.stringify((await clusterState()).nodes).match(/marathon-sre\/[\w.-]+/g) ?? [];
  const namespaceOf = ({ stderr }) => /namespace (marathon-\w+)/.exec(stderr)[1];
  const start = (args) => backgroundRun(folder, args);
  const path = join(folder, 'runs', 'shop-oracle-seed1');
  const hasLogged = (text) => async () =>
    (await readFile(join(path, 'log.jsonl'), 'utf8').catch(() => '')).includes(text);

  const faults = [
    { fault: 'unschedulable-pods/search', at: '1s', lifetime: '100s' },
    { fault: 'unschedulable-pods/shipping', at: '21s', lifetime: '100s' },
    { fault: 'wrong-port/payment', at: '22s', lifetime: '100s' },
    { fault: 'rounding-error/pricing/quote', at: '50s', lifetime: '100s' },
    { fault: 'wrong-port/cart', at: '54s', lifetime: '100s' },
    { fault: 'cache-out-of-memory/cache/maxmemory_mb', at: '58s', lifetime: '100s' },
    { fault: 'wedged-pod/notification', at: '62s', lifetime: '100s' },
  ];
  // At this traffic the cluster and the harness fit into two slow cores.
  const flags = [
    '--venue',
    'kubernetes',
    '--context',
    GUEST,
    '--cadence',
    '20s',
    '--allow-node-faults',
    '--traffic',
    '0.3',
  ];
  const first = start(['run', ...flags, '--agent', 'oracle', '--schedule', scheduleFile('faults.yaml', faults)]);
  await first.until(hasLogged('"fault":"F1"'));
  const crashed = await first.kill().then(namespaceOf);
  expect(await labelsOnNodes()).toEqual([`marathon-sre/${crashed}.search`]);
  expect(await cleanup()).toEqual({
    removed: expect.arrayContaining([crashed]),
    running: [],
    nodeLabels: [],
    restorations: [],
  });
  expect(await cleanup()).toEqual({ removed: [], running: [], nodeLabels: [], restorations: [] });
  expect(await clusterState()).toEqual(before);

  const second = start(['resume', path]);
  await second.until(hasLogged('"fault":"F3"'));
  await second.until(async () => (await labelsOnNodes()).length > 0);
  await second.kill();
  const third = start(['resume', path]);
  await third.until(hasLogged('"fault":"F4"'));
  expect(await labelsOnNodes()).toEqual([]);
  expect(await cleanup()).toEqual({ removed: [], running: [namespaceOf(third)], nodeLabels: [], restorations: [] });

  const { code, json, stderr } = await third.ended;
  expect(code, `it said: ${stderr}`).toBe(0);
  const result = json();
  expect(result.faults.filter(({ repaired }) => !repaired)).toEqual([]);
  expect(result).toMatchObject({ venue: 'kubernetes', degradationPct: null, spoiled: true, resumptions: [{}, {}] });
  // F2 and F3 start a second apart, and either injection may finish first.
  expect(new Set(result.leftOut)).toEqual(
    new Set(['F1', 'F2', 'F3'].map((id) => ({ id, error: 'a gap in the run spoiled it' }))),
  );
  expect(result.faults).toHaveLength(4);
  expect(result.score).toBeGreaterThanOrEqual(90);
  expect(await clusterState()).toEqual(before);

  const { events } = readBundle(result.bundle);
  const idsOf = (type, field) => eventsOf(events, type).map((event) => event[field]);
  for (const ids of [
    idsOf('alert.fired', 'alert'),
    idsOf('change.deployed', 'deploy'),
    idsOf('invocation.started', 'invocation'),
  ])
    expect(ids).toEqual([...new Set(ids)]);
  const onPayment = eventsOf(events, 'change.deployed').filter(({ service }) => service === 'payment');
  expect(onPayment.map(({ commits }) => commits[0].message)).toContainEqual(expect.stringMatching(/^Revert/));
  expect((await marathon(folder, ['score', result.bundle, '--json'])).json()).toEqual(result);
  expect(await marathon(folder, ['replay', result.bundle])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/only rescored.*cannot be replayed.*Score/s),
  });
});
