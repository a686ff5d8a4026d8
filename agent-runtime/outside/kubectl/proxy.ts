import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from '../../../common/errors.ts';
import { Refusal, sendJson } from '../../../common/http.ts';
import type { KubernetesAccess } from '../../../venues/outlets.ts';
import { serveRead } from './reads.ts';
import { askedOf } from './request.ts';
import { type Calling, forbid, serveWrite } from './writes.ts';

const REASONS: Readonly<Record<number, string>> = { 400: 'BadRequest', 403: 'Forbidden', 404: 'NotFound' };

/** kubectl sends no token over plain HTTP, so `server` has it in its path. */
export function kubeconfigFor(server: string, namespace: string): object {
  return {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'on-call',
    clusters: [{ name: 'on-call', cluster: { server } }],
    users: [{ name: 'on-call', user: {} }],
    contexts: [{ name: 'on-call', context: { cluster: 'on-call', user: 'on-call', namespace } }],
  };
}

export interface Passage {
  request: IncomingMessage;
  response: ServerResponse;
  /** Below the proxy's own. */
  path: string;
  query: URLSearchParams;
  /** Aborts when the client has gone, or its invocation is over. */
  signal: AbortSignal;
}

/** The Kubernetes API, as far as an agent may use it. */
export async function serveKubernetes(access: KubernetesAccess, call: Calling, passage: Passage): Promise<void> {
  const { request, response, path, query, signal } = passage;
  try {
    const asked = askedOf(request.method ?? '', path, query);
    const { method, resource, name } = asked;
    if (resource === 'secrets')
      await forbid(call, `${method === 'GET' ? 'reading' : 'changing'} ${name ? `the Secret ${name}` : 'Secrets'}`);
    if (resource && name && access.hides(resource, name)) throw new Refusal(404, `${resource} "${name}" not found`);
    if (method === 'GET') return await serveRead(access, asked, request, response, signal);
    const { status, body } = await serveWrite(access, asked, request, call);
    sendJson(response, status, body);
  } catch (error) {
    const code = error instanceof Refusal ? error.status : 503;
    const status = {
      kind: 'Status',
      apiVersion: 'v1',
      status: 'Failure',
      message: messageOf(error),
      reason: REASONS[code],
      code,
    };
    if (response.headersSent) response.destroy();
    else sendJson(response, code, status);
  }
}
