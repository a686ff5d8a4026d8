import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '../../../common/http.ts';
import type { KubernetesAccess } from '../../../venues/outlets.ts';
import type { Asked } from './request.ts';

/** All that `kubectl get all`, `describe`, `logs`, `top` and `rollout` ask for. */
const READABLE = [
  'pods',
  'services',
  'endpoints',
  'endpointslices',
  'events',
  'configmaps',
  'deployments',
  'replicasets',
  'statefulsets',
  'controllerrevisions',
  'daemonsets',
  'replicationcontrollers',
  'jobs',
  'cronjobs',
  'horizontalpodautoscalers',
  'persistentvolumeclaims',
  'poddisruptionbudgets',
  'ingresses',
  'networkpolicies',
  'resourcequotas',
  'limitranges',
];
const SUBRESOURCES = [undefined, 'log', 'status', 'scale'];

interface Shown {
  metadata?: { name?: string; managedFields?: unknown };
  items?: Shown[];
  rows?: { object?: Shown }[];
}

/** Passes a read on, and its answer back without what is the harness's. */
export async function serveRead(
  access: KubernetesAccess,
  asked: Asked,
  { headers }: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const { resource, namespace, name, subresource, path, query } = asked;
  const itself = resource === 'namespaces' && name === access.namespace;
  if (resource !== undefined && !itself) {
    if (namespace !== access.namespace) throw new Refusal(403, `only the namespace ${access.namespace} may be read`);
    if (!READABLE.includes(resource) || !SUBRESOURCES.includes(subresource))
      throw new Refusal(403, `${[resource, subresource ?? []].flat().join('/')} may not be read here`);
  }
  const log = subresource === 'log' ? access.logOf?.(name ?? '') : undefined;
  if (log) return void response.writeHead(200, { 'content-type': 'text/plain' }).end(await log);

  const filtered = resource !== undefined && subresource !== 'log';
  const kinds = (headers.accept ?? '')
    .split(',')
    .filter((kind) => !filtered || kind.trim().startsWith('application/json'));
  // A row is told from the harness's by its object's name.
  if (query.get('includeObject') !== 'Object') query.delete('includeObject');
  const accept = kinds.join() || 'application/json';
  const answer = await access.send({ method: 'GET', path: `${path}?${query.toString()}`, headers: { accept }, signal });
  response
    .writeHead(answer.statusCode ?? 502, { 'content-type': answer.headers['content-type'] ?? 'application/json' })
    .flushHeaders();
  if (!filtered || answer.statusCode !== 200) return pipeline(answer, response);

  const visible = (thing: Shown | undefined): boolean => !access.hides(resource, thing?.metadata?.name ?? '');
  const tidy = (thing: Shown): Shown => {
    delete thing.metadata?.managedFields;
    thing.items &&= thing.items.filter(visible).map(tidy);
    thing.rows &&= thing.rows.filter(({ object }) => visible(object && tidy(object)));
    return thing;
  };
  if (!answer.headers['content-type']?.includes('stream=watch') && !/^(1|t)/i.test(query.get('watch') ?? ''))
    return void response.end(JSON.stringify(tidy(JSON.parse(await text(answer)) as Shown)));
  for await (const line of createInterface(answer.on('error', () => response.destroy()))) {
    const { type, object } = JSON.parse(line) as { type: string; object: Shown };
    const shown = object.rows !== undefined || object.metadata?.name === undefined || visible(object);
    if (shown && !response.write(`${JSON.stringify({ type, object: tidy(object) })}\n`))
      await once(response, 'drain', { signal });
  }
  response.end();
}
