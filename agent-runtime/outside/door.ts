import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { localhostHostValidation, localhostOriginValidation } from '@modelcontextprotocol/node';
import type { ModeName } from '../../bundles/task.ts';
import { messageOf } from '../../common/errors.ts';
import { bearerOf, jsonOf, Refusal, rateLimit, sameToken, sendJson } from '../../common/http.ts';
import { InvocationOver, type Reply, type Seat } from '../agent.ts';
import { MAX_ARGUMENT_CHARS } from '../live-source.ts';
import { newToken } from '../redaction.ts';
import { listedTools, type ToolListing } from '../tools/listing.ts';
import { kubeconfigFor, type Passage, serveKubernetes } from './kubectl/proxy.ts';
import { serveMcp } from './mcp.ts';
import { servePrometheus } from './prometheus-proxy.ts';

const MOST_CONNECTIONS = 256;
/** What is passed on reaches a real cluster, and is no tool call, so it has a lower limit. */
const MOST_PER_SECOND = { calls: 1000, passedOn: 100 };
/** Clients keep connections for a few seconds, and must be the ones to close them. */
const KEEP_ALIVE_MS = 300_000;

/** Carries out a call. `gone` aborts if the client stops waiting. */
export type Answering = (tool: string, args: unknown, gone: AbortSignal) => Promise<Reply>;

interface Guest {
  token: string;
  answer: Answering;
  /** The invocation that it is in, if any. */
  seat(): Seat | undefined;
}

/** Where a guest's own programs find the real systems behind the run, if there are any. */
export interface Outlook {
  kubeconfig?: object | undefined;
  prometheusUrl?: string | undefined;
}

/** The gateway's tools over HTTP and MCP, on loopback, for whoever holds the one live token. */
export class Door {
  readonly #server: Server;
  readonly #tools: readonly ToolListing[];
  readonly #countCall = rateLimit(MOST_PER_SECOND.calls);
  readonly #countPassing = rateLimit(MOST_PER_SECOND.passedOn);
  #guest: Guest | undefined;

  private constructor(tools: readonly ToolListing[]) {
    const guards = [localhostHostValidation(), localhostOriginValidation()];
    this.#tools = tools;
    this.#server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
      if (!guards.every((guard) => guard(request, response))) return;
      this.#serve(request, response).catch((error: unknown) => {
        const status = error instanceof Refusal ? error.status : error instanceof InvocationOver ? 410 : 400;
        if (response.headersSent) response.destroy();
        else sendJson(response, status, { ok: false, error: { kind: 'invalid', message: messageOf(error) } });
      });
    });
    this.#server.maxConnections = MOST_CONNECTIONS;
  }

  static async open(mode: ModeName | undefined, extraTools: readonly ToolListing[] = []): Promise<Door> {
    const door = new Door([...listedTools(mode), ...extraTools]);
    await once(door.#server.listen(0, '127.0.0.1'), 'listening');
    return door;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get mcpUrl(): string {
    return `${this.url}/mcp`;
  }

  /** Returns a token that works until `until` aborts. */
  admit(answer: Answering, seat: Guest['seat'], until?: AbortSignal): string {
    const token = newToken();
    const guest = { token, answer, seat };
    this.#guest = guest;
    until?.addEventListener('abort', () => this.#guest === guest && (this.#guest = undefined));
    return token;
  }

  outlookOf(token: string, { outlets: { kubernetes, prometheus } }: Seat): Outlook {
    return {
      kubeconfig: kubernetes && kubeconfigFor(`${this.url}/kubernetes/${token}`, kubernetes.namespace),
      prometheusUrl: prometheus && `${this.url}/prometheus/${token}`,
    };
  }

  /** Answers that are on their way get a moment to arrive. */
  async close(): Promise<void> {
    const cut = setTimeout(() => this.#server.closeAllConnections(), 500);
    await once(this.#server.close(), 'close');
    clearTimeout(cut);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams: query } = new URL(request.url ?? '/', this.url);
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const [, outlet, token = '', path = '/'] = /^\/(kubernetes|prometheus)\/([^/]+)(\/.*)?$/.exec(pathname) ?? [];
    if (outlet) return this.#passOn(outlet, token, { request, response, path, query, signal: gone.signal });
    if (request.method === 'GET' && pathname === '/tools') return sendJson(response, 200, this.#tools);
    const tool = request.method === 'POST' ? /^\/tools\/([^/]+)$/.exec(pathname)?.[1] : undefined;
    if (tool === undefined && pathname !== '/mcp')
      throw new Refusal(404, 'there are GET /tools, POST /tools/NAME and /mcp');
    const guest = this.#guest;
    if (!guest || !sameToken(bearerOf(request), guest.token)) {
      throw new Refusal(401, 'send "Authorization: Bearer" with the token of the invocation that is under way');
    }
    this.#countCall();
    const body = request.method === 'POST' ? await jsonOf(request, MAX_ARGUMENT_CHARS) : undefined;
    const call = (name: string, args: unknown): Promise<Reply> => guest.answer(name, args, gone.signal);
    if (tool === undefined) await serveMcp(this.#tools, call, request, response, body);
    else sendJson(response, 200, await call(decodeURIComponent(tool), body));
  }

  async #passOn(outlet: string, token: string, passage: Passage): Promise<void> {
    const seat = this.#guest && sameToken(token, this.#guest.token) ? this.#guest.seat() : undefined;
    if (!seat) throw new Refusal(401, 'this address works only during its invocation');
    this.#countPassing();
    const { kubernetes, prometheus } = seat.outlets;
    if (outlet === 'prometheus' && prometheus) return servePrometheus(prometheus, passage);
    if (outlet !== 'kubernetes' || !kubernetes) throw new Refusal(404, `this run has no ${outlet}`);
    const signal = AbortSignal.any([passage.signal, seat.signal]);
    return serveKubernetes(kubernetes, (tool, args) => seat.call(tool, args), { ...passage, signal });
  }
}
