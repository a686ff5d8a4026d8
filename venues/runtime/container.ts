import { must } from '../../common/errors.ts';
import { deriveKey } from '../../common/random.ts';
import type { Source } from '../venue.ts';
import type { ContainerDeps, PodHost } from './container-deps.ts';
import { resolvedSettings } from './directory.ts';
import { type FailingHost, GuestFailure } from './engine.ts';
import { type Done, type Hop, nextHop } from './hop.ts';
import { Ingress } from './ingress.ts';
import { Pool } from './pool.ts';
import { type Guest, LOG_LEVELS, type LogLevel, type Operation } from './protocol.ts';
import { type PlatformSettings, type Settings } from './settings.ts';
import { StoreClient } from './store-client.ts';
import { callUpstream } from './upstream.ts';

/** A pod's wall clock at the start of a run. It is fixed, so that no real date reaches the evidence. */
export const EPOCH_MS = Date.UTC(2030, 0, 7, 9);
/** What the runtime spends on each request before the handler starts: parsing, routing, middleware. */
const REQUEST_CPU_MS = 1.5;
const WORKER_WAIT_MS = 1000;
const MAX_OPERATIONS_PER_REQUEST = 1000;
const MAX_BODY_CHARS = 256 * 1024;
const MAX_MESSAGE_CHARS = 500;
const MAX_WAIT_MS = 60_000;

interface Request {
  hop: Hop;
  route: string;
  operations: number;
  /** The request's queue of CPU work. The first item is running. */
  work?: (() => void)[];
  done: Done;
}

/** One running instance of a service: it queues requests for workers and CPU, and carries out what its code asks. */
export class Container implements FailingHost {
  readonly service: string;
  readonly platform: PlatformSettings;
  readonly workers: Pool;
  readonly stores: StoreClient;
  readonly #world: ContainerDeps;
  readonly #podHost: PodHost;
  readonly #ingress: Ingress;
  readonly #settings: Settings;
  readonly #requests = new Map<number, Request>();
  readonly #quietLevels: readonly LogLevel[];
  #guest: Guest | undefined;
  #lastRequest = 0;

  constructor(world: ContainerDeps, service: string, settings: Settings, podHost: PodHost) {
    this.service = service;
    this.platform = resolvedSettings(world.application.name, settings);
    this.workers = new Pool(world.clock, this.platform.workers);
    this.stores = new StoreClient(world, service, this.platform, podHost);
    this.#world = world;
    this.#podHost = podHost;
    this.#ingress = new Ingress(world, service, this.platform, podHost.conditions, EPOCH_MS);
    this.#settings = settings;
    this.#quietLevels = LOG_LEVELS.slice(0, LOG_LEVELS.indexOf(this.platform.logLevel as LogLevel));
  }

  /** Rejects with a `GuestFailure` if the code does not load. */
  async start(source: Source | undefined): Promise<void> {
    const { files, entry, trusted } = must(source, `source of ${this.service}`);
    const options = { entry, settings: this.#settings, nowMs: this.#wallMs() };
    this.#guest = await this.#world.clock.outside(() => this.#world.engineFor({ trusted }).serve(files, options, this));
  }

  /** Ends the process: its open requests are reset and its transactions rolled back. */
  stop(): void {
    this.#guest?.close?.();
    this.#guest = undefined;
    this.stores.close();
    for (const { done } of this.#requests.values()) done(503, 'read ECONNRESET');
    this.#requests.clear();
  }

  retainedBytes(): number {
    return this.#guest?.retainedBytes() ?? 0;
  }

  /** Takes a request that reaches this container in `travelMs`. */
  serve(hop: Hop, route: string, body: string, travelMs: number, reply: Done): void {
    const refusal = this.#ingress.refusalOf(hop, body);
    if (refusal) return reply(...refusal);
    const done = this.#ingress.timed(reply);
    if (this.#podHost.conditions.frozen) return;
    const begin = (): void => {
      if (!this.#guest) return done(503, 'read ECONNRESET');
      const id = ++this.#lastRequest;
      this.#requests.set(id, { hop, route, operations: 0, done });
      this.#podHost.cpu.run(REQUEST_CPU_MS, !hop.flow.probe, travelMs, () =>
        this.#guest?.handle(id, route, body, deriveKey(hop.key, -1), this.#wallMs()),
      );
    };
    this.workers.acquire(WORKER_WAIT_MS, begin, () => {
      this.#write(hop, 'error', `POST /${route} 503 no worker came free in ${WORKER_WAIT_MS} ms`);
      done(503, 'server overloaded');
    });
  }

  perform(operation: Operation): void {
    if (!this.#guest) return;
    const { clock } = this.#world;
    const { id, kind, amount } = operation;
    const settle: Done = (status, body) => this.#guest?.settle(id, status, body, this.#wallMs());
    const request = this.#requests.get(operation.request);
    // The guest is only ever entered from a timer, so it cannot be re-entered while it runs.
    const settleIn = (delayMs: number, status: number, body: string): void =>
      void clock.after(delayMs, () => settle(status, body));

    // An operation of a request that has ended never settles, so no work can outlive its request.
    if (!request) return;
    if (++request.operations > MAX_OPERATIONS_PER_REQUEST) {
      return this.failed(
        new GuestFailure('unresponsive', `a request made over ${MAX_OPERATIONS_PER_REQUEST} operations`),
      );
    }
    if (operation.body.length + operation.key.length > MAX_BODY_CHARS) return settleIn(0, 413, 'payload too large');
    const waitMs = Math.min(Math.max(amount, 0), MAX_WAIT_MS);
    if (kind === 'cpu') return this.#compute(request, waitMs, () => settle(200, 'null'));
    if (kind === 'sleep') return settleIn(waitMs, 200, 'null');

    const hop = nextHop(request.hop, request.operations, request.hop.zone, request.hop.span);
    if (kind === 'call') callUpstream(this.#world, this, this.#podHost.conditions, hop, operation, settle);
    else this.stores.perform(hop, operation, settle);
  }

  log(request: number, level: LogLevel, message: string): void {
    const hop = this.#requests.get(request)?.hop;
    if (hop) this.#write(hop, level, message);
  }

  finish(id: number, status: number, body: string): void {
    const request = this.#requests.get(id);
    if (!request) return;
    if (status === 200 && body.length > MAX_BODY_CHARS) return this.finish(id, 500, 'response too large');
    this.#requests.delete(id);
    this.workers.release();
    if (status === 200) return request.done(status, body);
    const message = body.slice(0, MAX_MESSAGE_CHARS);
    this.#write(request.hop, status >= 500 ? 'error' : 'warn', `POST /${request.route} ${status} ${message}`);
    request.done(status, message);
  }

  failed(failure: GuestFailure): void {
    this.#podHost.failed(failure);
  }

  /**
   * Runs a request's CPU work one item at a time. A probe's work does not queue on the CPU, so its items would
   * otherwise overlap.
   */
  #compute(request: Request, workMs: number, done: () => void): void {
    const work = (request.work ??= []);
    const finish = (): void => {
      work.shift();
      work[0]?.();
      done();
    };
    if (work.push(() => this.#podHost.cpu.run(workMs, !request.hop.flow.probe, 0, finish)) === 1) work[0]?.();
  }

  #write(hop: Hop, level: LogLevel, message: string): void {
    if (hop.flow.probe || this.#quietLevels.includes(level)) return;
    this.#podHost.log(level, message.slice(0, MAX_MESSAGE_CHARS), hop.trace?.id);
  }

  #wallMs(): number {
    return EPOCH_MS + this.#world.clock.now() + this.#podHost.conditions.clockOffsetMs;
  }
}
