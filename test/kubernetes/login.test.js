import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { proxyFor } from '../../common/proxy.ts';
import { ClusterApi, kubeConfigFor } from '../../venues/kubernetes/api/api.ts';
import { scratch } from '../support/scratch.js';
import { serve } from '../support/serve.js';

/** Counts its runs in the file `runs`, and fails once for each line of the file `failures`. */
const PLUGIN = `#!/bin/sh
cd "$(dirname "$0")"
echo "$KUBERNETES_EXEC_INFO" >> runs
if [ -s failures ]; then head -1 failures >&2; tail -n +2 failures > left; mv left failures; exit 3; fi
echo "{\\"status\\": {\\"token\\": \\"$PREFIX$(grep -c . runs)\\" $1}}"
`;
const API_VERSION = 'client.authentication.k8s.io/v1';
const exec = (...args) => ({
  exec: { apiVersion: API_VERSION, command: './plugin', args, env: [{ name: 'PREFIX', value: 'token-' }] },
});
const configOf = (server, user) => ({
  contexts: [{ name: 'mock', context: { cluster: 'mock', user: 'mock' } }],
  clusters: [{ name: 'mock', cluster: { server, 'insecure-skip-tls-verify': true } }],
  users: [{ name: 'mock', user }],
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** A server that takes only the token `valid`, and a kubeconfig for it. */
async function cluster(user, valid, serverAt = (address) => `http://${address}`) {
  const folder = scratch();
  const it = {
    valid,
    stderr: vi.spyOn(process.stderr, 'write').mockReturnValue(true),
    path: (name) => join(folder, name),
    write(name, content) {
      mkdirSync(dirname(it.path(name)), { recursive: true });
      writeFileSync(it.path(name), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o700 });
    },
    runs: () => readFileSync(it.path('runs'), 'utf8').trim().split('\n'),
    open() {
      const api = new ClusterApi(kubeConfigFor('mock'));
      onTestFinished(() => api.close());
      return api;
    },
  };
  const { address } = await serve(({ headers }, response) =>
    response
      .writeHead(headers.authorization === `Bearer ${it.valid}` ? 200 : 401, { 'content-type': 'application/json' })
      .end('{"items": []}'),
  );
  it.server = serverAt(address);
  it.write('plugin', PLUGIN);
  it.write('config', configOf(it.server, user));
  vi.stubEnv('KUBECONFIG', it.path('config'));
  return it;
}

const CLIENTS = {
  library: async (api) => (await api.request('list nodes', () => api.core.listNode())).items,
  rest: async (api) => (await api.rest('GET', '/api/v1/nodes')).body.items,
  raw: async (api) => ((await api.send({ method: 'GET', path: '/api/v1/nodes' })).resume().statusCode === 200 ? [] : 0),
};

test.each(Object.keys(CLIENTS))('a 401 to %s requests runs the plugin again, once for all of them', async (name) => {
  const it = await cluster(exec(), 'token-1');
  const api = it.open();
  const three = () => Promise.all([1, 2, 3].map(() => CLIENTS[name](api)));
  expect(await three()).toEqual([[], [], []]);
  it.valid = 'token-2';
  expect(await three()).toEqual([[], [], []]);
  const info = { apiVersion: API_VERSION, kind: 'ExecCredential', spec: { interactive: false } };
  expect(it.runs().map((line) => JSON.parse(line))).toEqual([info, info]);
});

test('a credential that has expired is renewed, through failures of the plugin, whose words are shown once', async () => {
  const it = await cluster(exec(', "expirationTimestamp": "2001-01-01T00:00:00Z"'), 'token-1');
  const api = it.open();
  await CLIENTS.rest(api);
  it.write('failures', 'the token service is away\n'.repeat(3));
  it.valid = 'token-5';
  expect(await CLIENTS.library(api)).toEqual([]);
  expect(it.stderr.mock.calls).toEqual([['the token service is away\n']]);
});

test.each([
  [exec(), /credential plugin .*plugin failed \(3\): run the login command$/],
  [{ exec: { command: './absent', installHint: 'install it' } }, /absent is not installed: install it$/],
  [{ exec: { command: 'true' } }, /printed no ExecCredential/],
  [{ tokenFile: 'absent' }, /tokenFile cannot be read/],
  [{ token: 'wrong' }, /does not take the kubeconfig's credentials \(401\)/],
])('%j, which has never worked, is given up with its reason', async (user, reason) => {
  const it = await cluster(user, 'right');
  it.write('failures', 'run the login command\n'.repeat(9));
  await expect(CLIENTS.library(it.open())).rejects.toThrow(reason);
});

test('a token that has been replaced, in its file or in the kubeconfig, is read again', async () => {
  const it = await cluster({ tokenFile: 'token' }, 'first');
  it.write('token', 'first\n');
  const api = it.open();
  await CLIENTS.library(api);
  it.write('token', (it.valid = 'second'));
  expect(await CLIENTS.library(api)).toEqual([]);
  rmSync(it.path('token'));
  it.write('config', configOf(`${it.server}/elsewhere`, { token: (it.valid = 'third') }));
  expect(await CLIENTS.library(api)).toEqual([]);
  expect(api.config.getCurrentCluster().server).toBe(it.server);
});

test('in a list of files, missing and empty ones are skipped, and the first entry of a name wins', async () => {
  const it = await cluster({ token: 'later' }, 'earlier');
  it.write('empty', '');
  it.write('sub/token', 'earlier');
  it.write('sub/users', { users: [{ name: 'mock', user: { tokenFile: 'token' } }], clusters: [{ name: 'broken' }] });
  const paths = ['missing', 'empty', 'sub/users', 'config', 'config'].map(it.path);
  vi.stubEnv('KUBECONFIG', ['', ...paths].join(delimiter));
  expect(await CLIENTS.library(it.open())).toEqual([]);
});

test.each([
  ['users: [{ token: hunter2', /^cannot read the kubeconfig: .*config [^\n]*line 1[^\n]*$/],
  ['contexts: yes', /is not one: contexts has the wrong type/],
  ['{}', /no kubeconfig with a context/],
  [configOf('nowhere', {}), /has no URL as its server/],
  [configOf('http://127.0.0.1', { exec: { args: [] } }), /no valid exec.command/],
])('the kubeconfig %j is refused', async (content, reason) => {
  const it = await cluster({});
  it.write('config', content);
  expect(() => kubeConfigFor('mock')).toThrow(reason);
});

function stubProxies(variables) {
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY']) {
    vi.stubEnv(name.toLowerCase(), '');
    vi.stubEnv(name, variables[name] ?? '');
  }
}

test('requests go through the proxy, and outlast its 502, but not its 403', async () => {
  const { address, server: proxy } = await serve(() => undefined);
  const [asked, statuses] = [[], [502, 200, 200, 403]];
  proxy.on('connect', ({ url }, socket) => {
    const status = statuses[asked.push(url) - 1];
    socket.on('error', () => undefined).write(`HTTP/1.1 ${status} \r\n\r\n`);
    if (status !== 200) return void socket.end();
    const upstream = connect(url.split(':')[1], '127.0.0.1').on('error', () => undefined);
    socket.pipe(upstream).pipe(socket);
  });
  // The address 0.0.0.0 is this machine too, but not one that goes past a proxy.
  const it = await cluster({ token: 'right' }, 'right', (own) => `http://${own.replace('127.0.0.1', '0.0.0.0')}`);
  stubProxies({ HTTP_PROXY: address });
  const api = it.open();
  expect([await CLIENTS.library(api), await CLIENTS.rest(api)]).toEqual([[], []]);
  stubProxies({ HTTPS_PROXY: address });
  it.write('config', configOf(it.server.replace('http', 'https'), { token: 'right' }));
  await expect(CLIENTS.library(it.open())).rejects.toThrow('the proxy answered 403');
  expect(asked).toEqual(statuses.map(() => new URL(it.server).host));
});

test.each([
  ['https://api.example.com', '', true],
  ['http://api.example.com', '', false],
  ['https://localhost:6443', '', false],
  ['https://127.0.0.2', '', false],
  ['https://[::1]:6443', '', false],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other, Example.com', false],
  ['https://api.example.com', '*.example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://notexample.com', 'example.com', true],
  ['https://example.com', 'example.com:443', false],
  ['https://example.com:6443', 'example.com:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.3.0/24,0.2.7,192.0.2.0/99', true],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
])('%s with NO_PROXY=%s uses HTTPS_PROXY: %s', (server, direct, used) => {
  stubProxies({ HTTPS_PROXY: 'proxy.example:3128', NO_PROXY: direct });
  expect(proxyFor(new URL(server))).toBe(used ? 'http://proxy.example:3128' : undefined);
});
