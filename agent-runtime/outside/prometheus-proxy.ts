import { bodyWithin, Refusal } from '../../common/http.ts';
import type { Prometheus } from '../../venues/outlets.ts';
import type { Passage } from './kubectl/proxy.ts';

/** Its config is left out too, since that may hold secrets. */
const READING =
  /^\/api\/v1\/(query|query_range|query_exemplars|format_query|series|labels|label\/\w+\/values|metadata|alerts|rules|targets|status\/buildinfo)$/;
const MOST_QUERY_CHARS = 16_000;

/** The part of Prometheus's HTTP API that only reads. */
export async function servePrometheus(
  prometheus: Prometheus,
  { request, response, path, query }: Passage,
): Promise<void> {
  if (!READING.test(path) || !['GET', 'POST'].includes(request.method ?? ''))
    throw new Refusal(403, 'this Prometheus can only be queried, as with /api/v1/query');
  for (const [name, value] of new URLSearchParams(await bodyWithin(request, MOST_QUERY_CHARS)))
    query.append(name, value);
  const { status, body } = await prometheus(`${path}?${query.toString()}`);
  response.writeHead(status, { 'content-type': 'application/json' }).end(body);
}
