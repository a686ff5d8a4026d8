import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { ClusterApi, kubeConfigFor } from '../../venues/kubernetes/api/api.ts';
import { cleanUpCluster } from '../../venues/kubernetes/cleanup.ts';
import { KubernetesDisruptions } from '../../venues/kubernetes/disruptions.ts';
import { examine } from '../../venues/kubernetes/doctor/doctor.ts';
import { checkPodProxy } from '../../venues/kubernetes/doctor/pod-proxy.ts';
import { RunNamespace } from '../../venues/kubernetes/namespace.ts';
import { DEFAULT_IMAGES } from '../../venues/kubernetes/options.ts';
import { apiServer } from '../support/api-server.js';
import { marathon } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const ZONE = 'topology.kubernetes.io/zone';

function node(name, labels = {}, { cpu = '4', ...spec } = {}) {
  const status = { conditions: [{ type: 'Ready', status: 'True' }], allocatable: { cpu, memory: '8Gi', pods: '110' } };
  return { metadata: { name, labels }, spec, status };
}

function cluster({ nodes = [], namespaces = [], forbidden = 'pods/proxy' }) {
  return apiServer(({ method, path, body }) => {
    if (path === '/version') return { gitVersion: 'v1.34.0' };
    if (path.endsWith('reviews')) {
      const { resource, subresource } = body.spec.resourceAttributes;
      return { ...body, status: { allowed: `${resource}/${subresource}` !== forbidden } };
    }
    if (method !== 'GET') return { apiVersion: 'v1', kind: 'Status' };
    const items = { '/api/v1/nodes': nodes, '/api/v1/namespaces': namespaces, '/api/v1/pods': [] }[path];
    return items ? { items } : [404, { message: 'not found' }];
  });
}

const writesOf = (requests) => requests.filter(({ method, path }) => method !== 'GET' && !path.endsWith('reviews'));

test.each([
  [['run', '--venue', 'kubernetes'], 'the current context is never used'],
  [['doctor'], 'the current context is never used'],
  [['cleanup'], 'the current context is never used'],
  [['faults', 'validate', '--venue', 'kubernetes'], 'the current context is never used'],
  [['run', '--venue', 'kubernetes', '--context', 'mokc'], 'did you mean mock'],
  [['run', '--context', 'mock'], 'add --venue kubernetes'],
  [['run', '--zones', 'a,b'], 'add --venue kubernetes'],
  [['doctor', '--context', 'mock', '--zones', 'a,a'], 'two different zones'],
  [['run', '--traffic', '0.5'], 'add --venue kubernetes'],
  [['run', '--venue', 'kubernetes', '--context', 'mock', '--clock', 'virtual'], 'cannot be virtual'],
  [
    ['faults', 'validate', 'unschedulable-pods', '--venue', 'kubernetes', '--context', 'mock'],
    'add --allow-node-faults',
  ],
])('%j is refused, and reaches no cluster', async (args, message) => {
  const { requests } = await cluster({});
  const folder = scratch();
  expect(await marathon(folder, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(requests).toEqual([]);
  expect(readdirSync(folder, { recursive: true }).filter((name) => name !== 'runs')).toEqual([]);
});

test('a run names every missing need, and creates nothing', async () => {
  const { requests } = await cluster({ nodes: [node('n1'), node('n2')] });
  const { code, stderr } = await marathon(scratch(), ['run', '--venue', 'kubernetes', '--context', 'mock']);
  expect(code).toBe(2);
  expect(stderr).toContain('create on pods/proxy');
  expect(stderr).toContain(`kubectl --context mock label node n2 ${ZONE}=zone-b`);
  expect(writesOf(requests)).toEqual([]);
});

test.each([
  ['zones', [node('n1', { [ZONE]: 'a' }), node('n2', { [ZONE]: 'b' }, { unschedulable: true })], 'add a worker node'],
  ['zones', [node('n1', { [ZONE]: 'a' }), node('n2', { [ZONE]: 'a' })], 'add a node in another zone'],
  ['zones', [node('n1', { [ZONE]: 'a' }), node('n2', { [ZONE]: 'b', 'kubernetes.io/os': 'windows' })], 'add a worker'],
  ['zones', [node('n1', { [ZONE]: 'zone-a' }), node('n2')], `label node n2 ${ZONE}=zone-b`],
  [
    'capacity',
    [node('n1', { [ZONE]: 'a' }), node('n2', { [ZONE]: 'b' }, { cpu: '500m' })],
    'b has room for 500m of CPU and needs 740',
  ],
])('doctor finds a lack of %s', async (need, nodes, advice) => {
  await cluster({ nodes, forbidden: '' });
  const { checks } = await examine(loadApp('shop'), {
    context: 'mock',
    images: DEFAULT_IMAGES,
    allowNodeFaults: false,
  });
  expect(checks.filter(({ ok }) => !ok)).toEqual([{ need, ok: false, detail: expect.stringContaining(advice) }]);
});

test.each([
  [['--zones', 'east-c,east-a'], /ok +zones +zone-a is east-c and zone-b is east-a\nok +capacity/],
  [['--zones', 'east-a,west'], /MISSING +zones +no usable node is in the zone "west"; pass --autoscales/],
  [['--zones', 'east-a,west', '--autoscales'], /zone-b is west\nWARNING +capacity +west has room for 0m of CPU/],
])('doctor takes %j', async (flags, finding) => {
  await cluster({ nodes: ['a', 'b', 'c'].map((zone) => node(zone, { [ZONE]: `east-${zone}` })) });
  expect((await marathon(scratch(), ['doctor', '--context', 'mock', ...flags])).stdout).toMatch(finding);
});

test('a pod that the API server cannot reach is named with the port to open', async () => {
  const containerStatuses = [{ name: 'istio-proxy' }, { name: 'main', ready: true }];
  const { requests } = await apiServer(({ method }) =>
    method === 'GET'
      ? { items: [{ metadata: { name: 'check' }, status: { containerStatuses } }] }
      : [403, { message: 'denied by the mesh' }],
  );
  const api = new ClusterApi(kubeConfigFor('mock'));
  await expect(checkPodProxy(api, 'ns')).rejects.toThrow(/denied by the mesh.*reach pods on TCP port 10250/);
  expect(requests.at(-1).path).toBe('/api/v1/namespaces/ns/pods/check:10250/proxy/rpc');
  api.close();
});

test("cleanup takes ended runs and their labels, and nothing of anyone else's", async () => {
  const namespace = (name, heartbeat, undo = []) => ({
    metadata: {
      name,
      uid: `uid-${name}`,
      annotations: { 'marathon-sre/heartbeat': heartbeat.toISOString(), 'marathon-sre/undo': JSON.stringify(undo) },
    },
  });
  const [dead, live, orphan] = ['dead', 'live', 'gone'].map((run) => `marathon-sre/marathon-${run}.cart`);
  const { requests } = await cluster({
    nodes: [node('n1', { [dead]: 'true', [live]: 'true', [orphan]: 'true', [ZONE]: 'a' })],
    namespaces: [
      namespace(
        'marathon-dead',
        new Date(0),
        [dead, live, ZONE].map((label) => ({ node: 'n1', label })),
      ),
      namespace('marathon-live', new Date()),
      namespace('production', new Date(0)),
    ],
  });
  expect(await cleanUpCluster('mock')).toEqual({
    removed: ['marathon-dead'],
    running: ['marathon-live'],
    restorations: [],
    nodeLabels: [{ node: 'n1', label: orphan }],
  });
  expect(requests.find(({ path }) => path === '/api/v1/namespaces').query.labelSelector).toBe(
    'app.kubernetes.io/managed-by=marathon-sre',
  );
  expect(
    new Set(writesOf(requests).map(({ path, body }) => [path, body.metadata?.labels ?? body.preconditions])),
  ).toEqual(
    new Set([
      ['/api/v1/nodes/n1', { [dead]: null }],
      ['/api/v1/nodes/n1', { [orphan]: null }],
      ['/api/v1/namespaces/marathon-dead', { uid: 'uid-marathon-dead' }],
    ]),
  );
});

test('a node is touched only with leave, and only once the undo record is written', async () => {
  const { requests } = await cluster({ nodes: [node('n1')] });
  const api = new ClusterApi(kubeConfigFor('mock'));
  const namespace = new RunNamespace(api);
  const site = { namespace: namespace.name, zones: { 'zone-a': 'a' } };
  const bar = (allowNodeFaults) =>
    new KubernetesDisruptions({ api, site, namespace, allowNodeFaults, pods: { of: () => [] } }).start({
      kind: 'nodes',
      service: 'cart',
      zone: 'zone-a',
    });
  await expect(bar(false)).rejects.toThrow('--allow-node-faults');
  expect(requests).toEqual([]);
  await bar(true);
  const label = `marathon-sre/${namespace.name}.cart`;
  expect(writesOf(requests).map(({ body }) => body.metadata)).toEqual([
    { name: namespace.name, annotations: { 'marathon-sre/undo': JSON.stringify([{ node: 'n1', label }]) } },
    { name: 'n1', labels: { [label]: 'true' } },
  ]);
});
