import { expect, test } from 'vitest';
import { readAppFile } from '../../config/app-file.ts';
import { ClaimedNamespace } from '../../venues/user-app/claimed-namespace.ts';
import { changeable, containerOf, partsOf, sharingWarnings, takeInventory } from '../../venues/user-app/inventory.ts';
import { reconcilerWarnings } from '../../venues/user-app/reconcilers.ts';
import { bindingsOf } from '../../venues/user-app/settings.ts';
import { closeAndRestore } from '../../venues/user-app/undo.ts';
import { UndoLog } from '../../venues/user-app/undo-log.ts';
import { GITEA, madeUpCluster } from '../support/made-up-cluster.js';
import { mutated } from '../support/webhook.js';

const { workloads } = readAppFile(`${GITEA}app.yaml`).spec;
const PORT_LINE = 'configmap.gitea.app.ini.4';

/** `onRequest` is awaited before each request of the undo log. */
async function taken(onRequest) {
  const cluster = madeUpCluster();
  const inventory = await takeInventory(cluster.rest, 'gitea');
  const things = workloads.flatMap((each) => changeable(each, partsOf(inventory, each)));
  const notes = [];
  const rest = async (...request) => (await onRequest?.(...request), cluster.rest(...request));
  const undoLog = new UndoLog(rest, 'home', 'gitea', things, (note) => notes.push(note));
  await undoLog.open();
  const bindings = (name) =>
    workloads.flatMap((each) => (each.name === name ? bindingsOf(each, partsOf(inventory, each)) : []));
  const set = (name, key, to, from) => {
    const binding = bindings(name).find((each) => each.key === key);
    return undoLog.edit(binding.ref, (thing) => binding.write(thing, to, from ?? binding.value));
  };
  const restore = () => closeAndRestore(cluster.rest, 'home');
  return { cluster, before: cluster.specs(), things, notes, bindings, set, restore };
}

test('every setting can be changed and is put back from the record alone', async () => {
  const { cluster, before, bindings, set, restore } = await taken();
  for (const { key, value } of bindings('gitea').filter(({ key }) => !key.startsWith('resources.cpu')))
    expect(
      await set('gitea', key, typeof value === 'number' ? value + 1 : `${value}x`),
      `setting ${key}`,
    ).toBeDefined();
  expect(cluster.specs()).not.toEqual(before);
  const restoration = await restore();
  expect(restoration).toEqual({
    restored: ['ConfigMap gitea', 'Deployment gitea', 'Service gitea'],
    edits: [],
    failures: [],
  });
  const { replicas, revisionHistoryLimit } = cluster.get('Deployment', 'gitea').spec;
  expect([replicas, revisionHistoryLimit]).toEqual([undefined, undefined]);
  expect(cluster.specs()).toEqual(before);
  expect(await restore()).toEqual(restoration);
});

test.each([1, 2, 3, 4, 5, 6])('a crash at write %i leaves nothing behind', async (fatal) => {
  const { cluster, before, set, restore } = await taken();
  cluster.admit = (thing) => JSON.parse(JSON.stringify(thing).replace('"one"', '"one:latest"'));
  let writes = 0;
  cluster.onWrite = () => {
    if (++writes === fatal) throw new Error('killed');
  };
  await expect(set('nginx', 'image', 'one').then(() => set('nginx', 'image', 'two'))).rejects.toThrow('killed');
  await restore();
  expect(cluster.specs()).toEqual(before);
});

test("what a webhook makes of the run's changes is the run's own, and is put back", async () => {
  const { cluster, before, notes, set, restore } = await taken();
  let writes = 0;
  cluster.admit = (thing) => (thing.kind === 'Deployment' ? mutated(thing, ++writes) : thing);
  for (const image of ['one', 'two']) expect(await set('nginx', 'image', image)).toBeDefined();
  expect(containerOf(cluster.get('Deployment', 'nginx')).image).toBe('mirror.example/two');
  cluster.admit = (thing) => thing;
  expect(await restore()).toEqual({ restored: ['Deployment nginx'], edits: [], failures: [] });
  expect([notes, cluster.specs()]).toEqual([[], before]);
});

test('a value that a webhook sets again on the way back is reported', async () => {
  const { cluster, set, restore } = await taken();
  cluster.admit = (thing) => (thing.kind === 'Deployment' ? mutated(thing, 1) : thing);
  await set('nginx', 'image', 'one');
  expect((await restore()).edits).toContain('Deployment nginx: spec.template.spec.containers.nginx.image');
});

test('a change that lands just after the watchdog has restored is taken back', async () => {
  const { cluster, before, set, restore } = await taken(async (method, path) => {
    if (method === 'PUT' && path.endsWith('deployments/nginx') && !restored) restored = await restore();
  });
  let restored;
  await expect(set('nginx', 'image', 'late')).rejects.toThrow('has been put back meanwhile');
  expect([restored.restored, cluster.specs()]).toEqual([[], before]);
});

test('a line keeps its indentation when it is emptied and set again, and cannot become two', async () => {
  const { cluster, before, bindings, set } = await taken();
  const { key, value } = bindings('nginx').find((each) => String(each.value).startsWith('listen'));
  await set('nginx', key, 'one\ntwo');
  await set('nginx', key, '');
  expect(cluster.specs()).not.toEqual(before);
  await set('nginx', key, value, '');
  expect(cluster.specs()).toEqual(before);
});

const READS = { name: 'reader', envFrom: [{ configMapRef: { name: 'gitea' } }] };
const template = { spec: { containers: [READS] } };
const ownedBy = (kind) => [{ kind, name: 'other' }];

test.each([
  ['DaemonSet', 'apis/apps/v1', { spec: { template } }],
  ['CronJob', 'apis/batch/v1', { spec: { jobTemplate: { spec: { template } } } }],
  ['Rollout', 'apis/argoproj.io/v1alpha1', { spec: { template } }],
  ['Rollout', 'apis/argoproj.io/v1alpha1', { spec: { workloadRef: { name: 'gitea' } } }],
  ['Pod', 'api/v1', { spec: { containers: [], initContainers: [READS] } }],
  ['Pod', 'api/v1', { ...template, metadata: { ownerReferences: ownedBy('CloneSet') } }, 'CloneSet'],
])('a ConfigMap that a %s reads is left alone, with a warning', async (kind, root, thing, owner = kind) => {
  const { rest } = madeUpCluster();
  const metadata = { ...thing.metadata, name: 'other' };
  await rest('POST', `/${root}/namespaces/gitea/${kind.toLowerCase()}s`, { ...thing, metadata });
  const inventory = await takeInventory(rest, 'gitea');
  const mapsOf = (name) => partsOf(inventory, { kind: 'Deployment', object: name }).configMaps.length;
  expect([mapsOf('gitea'), mapsOf('nginx')]).toEqual([0, 1]);
  expect(sharingWarnings(inventory, workloads)).toEqual(
    expect.arrayContaining([
      expect.stringContaining(`so not ${owner} other`),
      `ConfigMap gitea is left alone, as ${owner} other also uses it`,
    ]),
  );
});

test("a workload's own pods, and pods that have ended, share nothing", async () => {
  const { rest } = madeUpCluster();
  const ownerReferences = [{ kind: 'ReplicaSet', name: 'gitea-5d4' }];
  const pods = [
    { ...template, metadata: { name: 'gitea-5d4-x', ownerReferences } },
    { ...template, metadata: { name: 'migrate' }, status: { phase: 'Succeeded' } },
  ];
  for (const pod of pods) await rest('POST', '/api/v1/namespaces/gitea/pods', pod);
  expect(sharingWarnings(await takeInventory(rest, 'gitea'), workloads)).toEqual([]);
});

test("the container to watch is the template's default one, though a sidecar comes first in the pods", async () => {
  const cluster = madeUpCluster();
  cluster.edit('Deployment', 'gitea', ({ spec: { template: its } }) => {
    its.metadata.annotations = { 'kubectl.kubernetes.io/default-container': 'gitea' };
    its.spec.containers.unshift({ name: 'sql-proxy' });
  });
  const found = await takeInventory(cluster.rest, 'gitea');
  const { pods } = new ClaimedNamespace({ api: cluster, spec: { namespace: 'gitea', workloads } }, found);
  const podOf = (name) => ({
    metadata: { ownerReferences: [{ kind: 'ReplicaSet', name: `${name}-5d4` }] },
    spec: { containers: [{ name: 'mesh' }, { name }] },
  });
  expect(['nginx', 'gitea'].map((name) => pods.placeOf(podOf(name)).container)).toEqual(['nginx', 'gitea']);
});

test("a colleague's edit is reported and stays, whether or not the run changed that value", async () => {
  const { cluster, notes, set, restore } = await taken();
  await set('nginx', 'image', 'broken');
  await set('nginx', 'readiness.path', '/wrong');
  cluster.edit('Deployment', 'nginx', (thing) => {
    containerOf(thing).image = 'theirs';
    thing.spec.replicas = 3;
  });
  expect(await set('nginx', 'image', 'localhost/nginx:1')).toBeUndefined();
  expect(notes).toEqual([expect.stringMatching(/Someone else.*containers.nginx.image/)]);
  expect((await restore()).edits).toEqual([
    'Deployment nginx: spec.template.spec.containers.nginx.image',
    'Deployment nginx: spec.replicas',
  ]);
  const after = cluster.get('Deployment', 'nginx');
  expect(after.spec.replicas).toBe(3);
  expect(containerOf(after)).toMatchObject({ image: 'theirs', readinessProbe: { httpGet: { path: '/status' } } });
});

test("the run's line is taken out of a file to which a colleague has added one", async () => {
  const { cluster, set, restore } = await taken();
  const original = cluster.get('ConfigMap', 'gitea').data['app.ini'];
  await set('gitea', PORT_LINE, 'HTTP_PORT = 3001');
  cluster.edit('ConfigMap', 'gitea', ({ data }) => (data['app.ini'] = `APP_NAME = Ours\n${data['app.ini']}`));
  expect((await restore()).edits).toEqual(['ConfigMap gitea: data.app.ini']);
  expect(cluster.get('ConfigMap', 'gitea').data['app.ini']).toBe(`APP_NAME = Ours\n${original}`);
});

test('an edit that comes between the read and the write is not overwritten', async () => {
  const { cluster, set } = await taken();
  cluster.onWrite = (path) => {
    if (!path.includes('deployments')) return;
    cluster.onWrite = () => undefined;
    cluster.edit('Deployment', 'nginx', ({ spec }) => (spec.replicas = 4));
  };
  expect(await set('nginx', 'replicas', 0)).toBeUndefined();
  expect(cluster.get('Deployment', 'nginx').spec.replicas).toBe(4);
});

test('a harness that comes back after the watchdog has restored changes nothing', async () => {
  const { cluster, before, set, restore } = await taken();
  await set('nginx', 'replicas', 0);
  await restore();
  await expect(set('nginx', 'image', 'late')).rejects.toThrow('has been put back meanwhile');
  expect(cluster.specs()).toEqual(before);
});

test('secrets are no settings, and neither is anything that would replace a pod with data', async () => {
  const { things, bindings } = await taken();
  expect(JSON.stringify(bindings('gitea'))).not.toMatch(/passw/i);
  expect(bindings('gitea').map(({ key }) => key)).toContain('env.DB_HOST');
  expect(bindings('postgres').filter(({ key, rolls }) => rolls || key === 'replicas')).toEqual([]);
  expect(things.filter(([{ name }]) => name === 'prometheus')).toEqual([]);
});

test('GitOps controllers and autoscalers are warned of', async () => {
  const { cluster, things } = await taken();
  expect(await reconcilerWarnings(cluster.rest, 'gitea', things)).toEqual([]);
  things[0][1].metadata.labels = { 'kustomize.toolkit.fluxcd.io/name': 'apps' };
  const scaler = { metadata: { name: 'up' }, spec: { scaleTargetRef: { kind: 'Deployment', name: 'gitea' } } };
  await cluster.rest('POST', '/apis/autoscaling/v2/namespaces/gitea/horizontalpodautoscalers', scaler);
  expect(await reconcilerWarnings(cluster.rest, 'gitea', things)).toEqual([
    expect.stringContaining('Deployment nginx is managed by Flux'),
    expect.stringContaining('Deployment gitea is scaled by the HorizontalPodAutoscaler up'),
  ]);
});
