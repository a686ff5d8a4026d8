import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { scratch } from './scratch.js';
import { serve } from './serve.js';

const resource = (name, kind, namespaced) => ({ name, kind, namespaced, singularName: '', verbs: [] });
const DISCOVERY = {
  '/api/v1': [
    resource('namespaces', 'Namespace', false),
    resource('nodes', 'Node', false),
    resource('configmaps', 'ConfigMap', true),
  ],
  '/apis/authorization.k8s.io/v1': [resource('selfsubjectaccessreviews', 'SelfSubjectAccessReview', false)],
};

/**
 * A stand-in for an API server, on loopback, and a kubeconfig whose context `mock` names it. `answer` gets each request
 * as `{ method, path, query, body, response }`. It returns a body, or `[status, body, headers]`, or nothing if it has
 * taken the response over.
 */
export async function apiServer(answer) {
  const requests = [];
  const { address, stop } = await serve(async (incoming, response) => {
    const url = new URL(incoming.url, 'http://127.0.0.1');
    const path = url.pathname.replace(/\/$/, '');
    const request = {
      method: incoming.method,
      path,
      query: Object.fromEntries(url.searchParams),
      body: JSON.parse((await text(incoming)) || 'null'),
    };
    if (!DISCOVERY[path]) requests.push(request);
    const answered = DISCOVERY[path] ? { resources: DISCOVERY[path] } : answer({ ...request, response });
    if (answered === undefined) return;
    const [status, body, headers] = Array.isArray(answered) ? answered : [200, answered];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  const path = join(scratch(), 'kubeconfig');
  const config = {
    'current-context': 'mock',
    contexts: [{ name: 'mock', context: { cluster: 'mock', user: 'mock' } }],
    clusters: [{ name: 'mock', cluster: { server: `http://${address}`, 'insecure-skip-tls-verify': true } }],
    users: [{ name: 'mock', user: { token: 'secret' } }],
  };
  writeFileSync(path, JSON.stringify(config));
  vi.stubEnv('KUBECONFIG', path);
  onTestFinished(() => vi.unstubAllEnvs());
  return { requests, stop };
}
