import { createReadStream, existsSync, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, isAbsolute } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { InputError } from '../../common/errors.ts';
import { jsonOf, Refusal, sendJson } from '../../common/http.ts';
import { PRODUCT_VERSION } from '../../common/product.ts';
import { livePage, queueMain } from '../../reports/html/queue-page.ts';
import type { Dispatcher } from '../jobs/dispatcher.ts';
import { bundlePathOf, readPlan } from '../run/plan.ts';
import { streamEvents } from './event-stream.ts';
import type { LiveViews } from './live-view.ts';
import type { Metrics } from './metrics.ts';

const MOST_BODY_CHARS = 4 * 2 ** 20;

const absolutePath = z.string().refine(isAbsolute, 'must be an absolute path');

const submissionSchema = z.strictObject({
  /** The flags of `marathon run`, without their dashes. */
  options: z.record(z.string(), z.unknown()).default({}),
  config: z.string().optional(),
  /** Where relative paths start, and where an outside agent's program is looked for. */
  folder: absolutePath.optional(),
});
export type Submission = z.infer<typeof submissionSchema>;

const sweepSchema = z.strictObject({
  runs: z.array(
    z.strictObject({
      path: absolutePath,
      wave: z.strictObject({ sweep: absolutePath, number: z.number().int(), runsAhead: z.boolean() }),
    }),
  ),
});

export interface Services {
  dispatcher: Dispatcher;
  metrics: Metrics;
  views: LiveViews;
  /** Checks a submission and plans its run, and returns the run's folder. */
  plan(this: void, submission: Submission): string;
}

interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  /** The run that the path names. */
  id: number;
}

/** A handler that returns nothing has answered by itself. */
type Handler = (exchange: Exchange) => unknown;

/** The daemon's routes, for requests that have passed its guards. */
export function apiOf(services: Services): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const routes = routesOf(services);
  return async (request, response) => {
    const url = new URL(request.url ?? '/', 'http://localhost');
    const named = /\/runs\/([^/]+)/.exec(url.pathname)?.[1];
    const path = url.pathname.replace(/\/runs\/[^/]+/, '/runs/ID');
    const handler = routes.get(`${request.method} ${path}`);
    if (!handler) throw new Refusal(404, `there are ${[...routes.keys()].join(', ')}`);
    const id = Number(named);
    if (named && !services.dispatcher.jobs.some((job) => job.id === id))
      throw new Refusal(404, `there is no run ${named}`);
    const answer = await handler({ request, response, url, id });
    if (answer) sendJson(response, response.statusCode, answer);
  };
}

function routesOf({ dispatcher, metrics, views, plan }: Services): Map<string, Handler> {
  const steering =
    (verb: 'pause' | 'resume' | 'cancel'): Handler =>
    ({ id }) => {
      try {
        return dispatcher[verb](id);
      } catch (error) {
        throw error instanceof InputError ? new Refusal(409, error.message) : error;
      }
    };
  const routes: Record<string, Handler> = {
    'GET /health': () => ({ status: 'ok', version: PRODUCT_VERSION, pid: process.pid }),
    async 'GET /metrics'({ response }) {
      const text = await metrics.registry.metrics();
      response.writeHead(200, { 'content-type': metrics.registry.contentType }).end(text);
    },
    'GET /live': ({ response }) => sendHtml(response, livePage()),
    'GET /live/queue': ({ response }) => sendHtml(response, queueMain(dispatcher.jobs).source),
    'GET /live/runs/ID': ({ response, url, id }) =>
      sendHtml(response, views.render(dispatcher.job(id), url.searchParams.get('part')).source),
    'GET /runs': () => dispatcher.jobs,
    async 'POST /runs'({ request, response }) {
      const [job] = dispatcher.submit({ path: plan(await bodyOf(request, submissionSchema)) });
      response.statusCode = 201;
      return job;
    },
    async 'POST /sweeps'({ request }) {
      const { runs } = await bodyOf(request, sweepSchema);
      for (const { path } of runs) readPlan(path);
      return dispatcher.submit(...runs);
    },
    'GET /runs/ID': ({ id }) => dispatcher.job(id),
    'POST /runs/ID/pause': steering('pause'),
    'POST /runs/ID/resume': steering('resume'),
    'POST /runs/ID/cancel': steering('cancel'),
    async 'GET /runs/ID/events'({ request, response, url, id }) {
      const after = String(request.headers['last-event-id'] ?? url.searchParams.get('after') ?? -1);
      if (!/^(-1|\d{1,15})$/.test(after))
        throw new Refusal(400, 'after and Last-Event-ID must be the number of an event');
      await streamEvents(() => dispatcher.job(id), Number(after) + 1, response);
    },
    async 'GET /runs/ID/bundle'({ response, id }) {
      const { path, state } = dispatcher.job(id);
      const bundle = bundlePathOf(path);
      if (!existsSync(bundle)) throw new Refusal(404, `run ${id} is ${state}, and has no bundle`);
      response.writeHead(200, {
        'content-type': 'application/gzip',
        'content-length': statSync(bundle).size,
        'content-disposition': `attachment; filename="${basename(bundle).replace(/[^\w.-]/g, '_')}"`,
      });
      await pipeline(createReadStream(bundle), response);
    },
  };
  return new Map(Object.entries(routes));
}

function sendHtml(response: ServerResponse, html: string): void {
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'cache-control': 'no-store',
    'x-frame-options': 'DENY',
  };
  response.writeHead(200, headers).end(html);
}

async function bodyOf<T>(request: IncomingMessage, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await jsonOf(request, MOST_BODY_CHARS));
  if (!parsed.success) throw new Refusal(400, z.prettifyError(parsed.error));
  return parsed.data;
}
