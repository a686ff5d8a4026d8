import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { Random } from '../../common/random.ts';
import { readAppFile } from '../../config/app-file.ts';
import { writeTrials } from '../../config/app-trials.ts';
import { ClusterApi, kubeConfigFor } from '../../venues/kubernetes/api/api.ts';
import { NEEDED_ANYWHERE, NEEDED_THERE } from '../../venues/user-app/doctor.ts';
import { changeable, partsOf, takeInventory } from '../../venues/user-app/inventory.ts';
import { bindingsOf } from '../../venues/user-app/settings.ts';
import { closeAndRestore } from '../../venues/user-app/undo.ts';
import { UndoLog } from '../../venues/user-app/undo-log.ts';
import { backgroundRun, eventually, marathon } from '../support/cli.js';
import { empowerGuest, GUEST } from '../support/guest.js';
import { CONTEXT, kubectl, objects } from '../support/local-cluster.js';
import { SEED, skipsTurn } from '../support/sample.js';
import { scratch } from '../support/scratch.js';
import { userNamespace, webServer } from '../support/user-namespace.js';
import { mutated } from '../support/webhook.js';

const LARGE = { limits: { cpu: '1', memory: '16Gi' }, requests: { cpu: '50m', memory: '64Mi' } };
const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });

/** Among them are values that the server rewrites, drops, replaces with a default or refuses. */
function valuesFor({ key, value }) {
  if (key.startsWith('resources.')) return [0, 10, 1000, 1024, 2048, 3000, value];
  if (/^(replicas|revisionHistoryLimit)$/.test(key)) return [0, 1, 2, -1];
  if (/[pP]ort(\.\d+)?$/.test(key) && !key.startsWith('env.')) return [0, 81, 'http', 70_000, value];
  return ['', `${value}-x`, '1000m', ' padded ', 'two\nlines', value];
}

test.each([
  ['as they are', (thing) => thing],
  ['through a mutating webhook', mutated],
])('random changes to every setting, sent %s, are put back after a crash', async (_, admit) => {
  const random = Random.stream(SEED, 'changes to a namespace');
  const env = [{ name: 'MODE', value: 'live' }];
  // No scheduler takes the pods, so the changes cost the nodes nothing.
  const idle = { schedulerName: 'none' };
  const { namespace, contents } = await userNamespace([
    ...webServer(
      'Deployment',
      'web',
      { resources: LARGE, env, envFrom: [{ configMapRef: { name: 'web' } }] },
      { ...idle, volumes: [{ name: 'files', configMap: { name: 'files' } }] },
    ),
    ...webServer('StatefulSet', 'store', { env, resources: { requests: { cpu: '1500m', memory: '3Gi' } } }, idle),
    configMap('web', { LEVEL: 'info' }),
    configMap('files', { 'app.yaml': 'server:\n  port: 8080\n  name: web\nstore:\n  port: 8080\n' }),
  ]);
  const api = new ClusterApi(kubeConfigFor(CONTEXT));
  onTestFinished(() => api.close());
  const before = await contents();
  const inventory = await takeInventory(api.rest, namespace);
  const workloads = [
    { kind: 'Deployment', object: 'web' },
    { kind: 'StatefulSet', object: 'store' },
  ];
  let [writes, crashing] = [0, false];
  const rest = async (method, path, body) => {
    const answer = await api.rest(method, path, body?.spec?.template ? admit(body, writes) : body);
    if (method !== 'PUT' || /dryRun|\/undo$/.test(path) || answer.status !== 200) return answer;
    writes++;
    if (crashing) throw new Error('killed');
    return answer;
  };
  const { namespace: home } = await userNamespace([]);
  const things = workloads.flatMap((each) => changeable(each, partsOf(inventory, each)));
  const notes = [];
  const undoLog = new UndoLog(rest, home, namespace, things, (note) => notes.push(note));
  await undoLog.open();

  const bindings = workloads.flatMap((each) => bindingsOf(each, partsOf(inventory, each)));
  const latest = new Map();
  const set = (binding, to) =>
    undoLog.edit(binding.ref, (thing) => {
      if (binding.write(thing, to, latest.get(binding) ?? binding.value)) latest.set(binding, to);
    });
  for (const binding of random.shuffled([...bindings, ...bindings]))
    await set(binding, random.pick(valuesFor(binding)));
  expect(writes).toBeGreaterThan(bindings.length / 2);
  // The last change is stored, as 5Gi, and its answer is never read.
  crashing = true;
  const memory = bindings.find(({ key }) => key === 'resources.memoryMi');
  await expect(set(memory, 5120)).rejects.toThrow('killed');

  expect(notes.filter((note) => !note.startsWith('The cluster refused'))).toEqual([]);
  expect(await closeAndRestore(api.rest, home)).toMatchObject({ edits: [], failures: [] });
  expect(await contents()).toEqual(before);
});

test.skipIf(skipsTurn(3, 3))(
  'a marathon on a namespace is put back by its Job after kill -9, and again when it has resumed and ended',
  async () => {
    const shared = { envFrom: [{ configMapRef: { name: 'shared' } }] };
    const nightly = { containers: [{ name: 'job', image: 'none', ...shared }], restartPolicy: 'Never' };
    const { namespace, contents } = await userNamespace([
      ...webServer('Deployment', 'web', shared),
      ...webServer('Deployment', 'reports', { resources: LARGE }),
      configMap('shared', { PORT: '8080' }),
      {
        apiVersion: 'batch/v1',
        kind: 'CronJob',
        metadata: { name: 'nightly' },
        spec: { schedule: '@daily', suspend: true, jobTemplate: { spec: { template: { spec: nightly } } } },
      },
    ]);
    await empowerGuest(NEEDED_ANYWHERE);
    await empowerGuest({ ...NEEDED_THERE, cronjobs: ['list'] }, namespace);
    await kubectl(
      'wait',
      'deployments',
      '--all',
      '--namespace',
      namespace,
      '--for=condition=Available',
      '--timeout=5m',
    );
    const before = await contents();

    const folder = scratch();
    const write = (name, content) => writeFileSync(join(folder, name), JSON.stringify(content));
    const names = ['web', 'reports'];
    write('app.yaml', {
      name: 'small',
      namespace,
      context: GUEST,
      workloads: names.map((name) => ({ name })),
      journeys: names.map((name) => ({ name, 'slow-after': '8s', steps: [{ request: `GET http://${name}/` }] })),
      safety: { 'restore-after': '20s' },
    });
    const trial = (mechanism, target, key) => {
      const footprint = [{ rule: 'JourneysFailing', service: 'web' }];
      const times = { onsetMs: 3000, firstAlertMs: 20_000, recoveryMs: 5000 };
      return { mechanism, target, key, measured: { ...times, footprint, breaks: [target], disturbs: [target] } };
    };
    writeTrials(readAppFile(join(folder, 'app.yaml')), [
      trial('low-memory-limit', 'reports', 'resources.memoryMi'),
      trial('wrong-target-port', 'web', 'service.web.targetPort.80'),
    ]);
    write('faults.yaml', {
      faults: [
        { fault: 'low-memory-limit/reports/resources.memoryMi', at: '1s', lifetime: '60s' },
        { fault: 'wrong-target-port/web/service.web.targetPort.80', at: '35s', lifetime: '60s' },
      ],
    });

    const doctor = await marathon(folder, ['doctor', '--app', 'app.yaml']);
    expect(doctor.stdout).toMatch(/ConfigMap shared is left alone, as CronJob nightly .*\nok +pod-proxy/s);
    expect(doctor.stdout).toContain('may not list daemonsets');
    expect(doctor.stdout).not.toContain('rollouts');
    expect(doctor.code).toBe(0);

    const flags = ['--app', 'app.yaml', '--schedule', 'faults.yaml', '--cadence', '20s', '--agent', 'oracle'];
    const first = backgroundRun(folder, ['run', ...flags]);
    await first.until(async () => JSON.stringify(await contents()).includes('"memory":"1Gi"'));
    await first.kill();
    await eventually(async () => isDeepStrictEqual(await contents(), before));

    const { code, stderr, json } = await marathon(folder, ['resume', join('runs', 'small-oracle-seed1'), '--json']);
    expect(code, `it said: ${stderr}`).toBe(0);
    expect(stderr).not.toMatch(/someone else/i);
    expect(json()).toMatchObject({ leftOut: [{ id: 'F1' }], faults: [{ id: 'F2', repaired: true }] });
    expect(await contents()).toEqual(before);
    expect(await objects('roles', '--namespace', namespace)).toMatchObject([{ metadata: { name: GUEST } }]);
  },
);
