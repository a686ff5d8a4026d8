import { firstValueFrom, take, toArray } from 'rxjs';
import { expect, onTestFinished, test } from 'vitest';
import { ClusterApi, kubeConfigFor } from '../../venues/kubernetes/api/api.ts';
import { controlClient } from '../../venues/kubernetes/api/control-client.ts';
import { Mirror } from '../../venues/kubernetes/api/mirror.ts';
import { StoreCommandError } from '../../venues/venue.ts';
import { apiServer } from '../support/api-server.js';

const MAP = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'one', namespace: 'ns' } };
const pod = (name, resourceVersion) => ({ metadata: { name, uid: name, resourceVersion } });
const list = (resourceVersion, ...items) => ({ metadata: { resourceVersion }, items });
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
const refusal = (code, headers) => [code, { message: `refused with ${code}` }, headers];

/** Answers each request with the next of `answers`, and leaves any further ones open. */
async function scripted(answers, patienceMs) {
  const server = await apiServer((request) => {
    const next = answers.shift();
    return typeof next === 'function' ? void next(request) : next;
  });
  const api = new ClusterApi(kubeConfigFor('mock'), patienceMs);
  onTestFinished(() => api.close());
  return { ...server, api };
}

/** The names of the pods that a mirror holds after each of its first changes. */
async function mirrored(api, changes) {
  const mirror = new Mirror(api, '/api/v1/namespaces/ns/pods', () => api.core.listNamespacedPod({ namespace: 'ns' }));
  const seen = firstValueFrom(mirror.changes$.pipe(take(changes), toArray()));
  const changed = await Promise.race([seen, mirror.follow()]);
  return {
    changed: changed.map(({ metadata }) => metadata.name),
    held: mirror.items.map(({ metadata }) => metadata.name),
  };
}

test('a write is tried again through 409, 429, 503 and a cut connection', async () => {
  const { api, requests } = await scripted([
    refusal(409),
    refusal(429, { 'retry-after': '0' }),
    refusal(503),
    ({ response }) => response.destroy(),
    MAP,
  ]);
  expect(await api.apply(MAP)).toMatchObject(MAP);
  expect(requests.map(({ method, body }) => [method, body])).toEqual(Array.from({ length: 5 }, () => ['PATCH', MAP]));
});

test("a refusal is final, and has the server's words", async () => {
  const { api, requests } = await scripted([refusal(403), MAP]);
  await expect(api.apply(MAP)).rejects.toThrow('cannot apply ConfigMap one: refused with 403 (403)');
  expect(requests).toHaveLength(1);
});

test('a server that stays away ends the watch with an error', async () => {
  const { api, stop } = await scripted([], 300);
  stop();
  await expect(mirrored(api, 1)).rejects.toThrow(/cannot list .*pods/);
});

test('a watch that ends cleanly goes on from its last version', async () => {
  const { api, requests } = await scripted([
    list('1', pod('a', '1')),
    ({ response }) => response.end(line('ADDED', pod('b', '2')) + line('BOOKMARK', pod('', '7'))),
    ({ response }) => response.write(line('DELETED', pod('a', '8'))),
  ]);
  expect(await mirrored(api, 3)).toEqual({ changed: ['a', 'b', 'a'], held: ['b'] });
  expect(requests.map(({ query }) => query.resourceVersion)).toEqual([undefined, '1', '7']);
});

test.each([
  ['410 as a status', () => refusal(410)],
  [
    '410 in the stream',
    () =>
      ({ response }) =>
        response.write(line('ERROR', { kind: 'Status', code: 410 })),
  ],
  ['429', () => refusal(429)],
  [
    'a cut connection',
    () =>
      ({ response }) =>
        response.destroy(),
  ],
])('after %s a watch lists again, and misses nothing', async (_, trouble) => {
  const { api } = await scripted([
    list('1', pod('gone', '1'), pod('same', '1')),
    trouble(),
    refusal(429),
    list('9', pod('same', '1'), pod('new', '9')),
    ({ response, query }) => response.write(line('ADDED', pod(`after-${query.resourceVersion}`, '10'))),
  ]);
  expect(await mirrored(api, 5)).toEqual({
    changed: ['gone', 'same', 'gone', 'new', 'after-9'],
    held: ['same', 'new', 'after-9'],
  });
});

test('a call to the control pod is sent again under the same id, and a refusal keeps its kind', async () => {
  const { api, requests } = await scripted([
    refusal(503),
    { result: [] },
    { error: 'db has no session 1', refused: true },
  ]);
  const control = controlClient(api, 'ns', 'token');
  expect(await control('shifts')).toEqual([]);
  await expect(control('apply', 'db', { action: 'terminate_session', session: 1 })).rejects.toThrow(StoreCommandError);
  const [first, again, other] = requests.map(({ body }) => body.id);
  expect([again === first, other === first]).toEqual([true, false]);
});
