import { must } from '../../common/errors.ts';
import { deriveKey } from '../../common/random.ts';
import type { Source } from '../venue.ts';
import type { ContainerDeps, PodHost } from './container-deps.ts';
import { resolvedSettings } from './directory.ts';
import { type FailingHost, GuestFailure } from './engine.ts';
import { OpenList } from './guest/open-list.ts';
import { answerAfter, type Hop, nextHop, type Receiver } from './hop.ts';
import { Ingress } from './ingress.ts';
import { Pool } from './pool.ts';
import { type Guest, LOG_LEVELS, type LogLevel, type Operation } from './protocol.ts';
import { type PlatformSettings, type Settings } from './settings.ts';
import { StoreClient } from './store-client.ts';
import { Upstreams } from './upstream.ts';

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
  readonly id: number;
  readonly container: Container;
  readonly hop: Hop;
  readonly route: string;
  readonly body: string;
  readonly caller: Receiver;
  operations: number;
  /** The request's queue of CPU work. The first item is running. */
  work: Work[] | undefined;
}

interface Work {
  readonly request: Request;
  readonly workMs: number;
  readonly code: Receiver;
}

/** Hands an operation's result to the code that waits for it. */
class WaitingCode implements Receiver {
  readonly #container: Container;
  readonly #operation: number;

  constructor(container: Container, operation: number) {
    this.#container = container;
    this.#operation = operation;
  }

  receive(status: number, body: string): void {
    this.#container.settle(this.#operation, status, body);
  }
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
  readonly #upstreams: Upstreams;
  readonly #settings: Settings;
  readonly #requests = new OpenList<Request>();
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
    this.#upstreams = new Upstreams(world, service, this.platform, podHost.conditions);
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
    for (const { caller } of this.#requests.items.splice(0)) caller.receive(503, 'read ECONNRESET');
  }

  retainedBytes(): number {
    return this.#guest?.retainedBytes() ?? 0;
  }

  /** Takes a request that reaches this container in `travelMs`. */
  serve(hop: Hop, route: string, body: string, travelMs: number, caller: Receiver): void {
    const refusal = this.#ingress.refusalOf(hop, body);
    if (refusal) return caller.receive(...refusal);
    const timed = this.#ingress.timed(caller);
    if (this.#podHost.conditions.frozen) return;
    if (this.workers.tryAcquire(hop.flow.probe?.skipsQueues)) this.#begin(hop, route, body, travelMs, timed);
    else this.#awaitWorker(hop, route, body, travelMs, timed);
  }

  perform(operation: Operation): void {
    const request = this.#guest && this.#requests.get(operation.request);
    // An operation of a request that has ended never settles, so no work can outlive its request.
    if (!request) return;
    if (++request.operations > MAX_OPERATIONS_PER_REQUEST) {
      return this.failed(
        new GuestFailure('unresponsive', `a request made over ${MAX_OPERATIONS_PER_REQUEST} operations`),
      );
    }
    const { clock } = this.#world;
    const { id, kind, amount } = operation;
    const code = new WaitingCode(this, id);
    if (operation.body.length + operation.key.length > MAX_BODY_CHARS)
      return answerAfter(clock, 0, code, 413, 'payload too large');
    const waitMs = Math.min(Math.max(amount, 0), MAX_WAIT_MS);
    if (kind === 'cpu') return this.#queueWork({ request, workMs: waitMs, code });
    if (kind === 'sleep') return answerAfter(clock, waitMs, code, 200, 'null');

    const hop = nextHop(request.hop, request.operations, request.hop.zone, request.hop.span);
    if (kind === 'call') this.#upstreams.call(hop, operation, code);
    else this.stores.perform(hop, operation, code);
  }

  /** Ends an operation. Call it only from a timer, so that the guest is never re-entered while it runs. */
  settle(operation: number, status: number, body: string): void {
    this.#guest?.settle(operation, status, body, this.#wallMs());
  }

  log(request: number, level: LogLevel, message: string): void {
    const hop = this.#requests.get(request)?.hop;
    if (hop) this.#write(hop, level, message);
  }

  finish(id: number, status: number, body: string): void {
    if (status === 200 && body.length > MAX_BODY_CHARS) return this.finish(id, 500, 'response too large');
    const request = this.#requests.take(id);
    if (!request) return;
    this.workers.release();
    if (status === 200) return request.caller.receive(status, body);
    const message = body.slice(0, MAX_MESSAGE_CHARS);
    this.#write(request.hop, status >= 500 ? 'error' : 'warn', `POST /${request.route} ${status} ${message}`);
    request.caller.receive(status, message);
  }

  failed(failure: GuestFailure): void {
    this.#podHost.failed(failure);
  }

  #awaitWorker(hop: Hop, route: string, body: string, travelMs: number, caller: Receiver): void {
    const timedOut = (): void => {
      this.#write(hop, 'error', `POST /${route} 503 no worker came free in ${WORKER_WAIT_MS} ms`);
      caller.receive(503, 'server overloaded');
    };
    this.workers.wait(WORKER_WAIT_MS, () => this.#begin(hop, route, body, travelMs, caller), timedOut);
  }

  /** Opens a request that has a worker. */
  #begin(hop: Hop, route: string, body: string, travelMs: number, caller: Receiver): void {
    if (!this.#guest) return caller.receive(503, 'read ECONNRESET');
    const id = ++this.#lastRequest;
    const request = { id, container: this, hop, route, body, caller, operations: 0, work: undefined };
    this.#requests.add(request);
    this.#podHost.cpu.run(REQUEST_CPU_MS, !hop.flow.probe, travelMs, Container.#handle, request);
  }

  static #handle(this: void, { id, container, hop, route, body }: Request): void {
    container.#guest?.handle(id, route, body, deriveKey(hop.key, -1), container.#wallMs());
  }

  /**
   * Runs a request's CPU work one item at a time. A probe's work does not queue on the CPU, so its items would
   * otherwise overlap.
   */
  #queueWork(work: Work): void {
    const { request } = work;
    if (request.work?.length) return void request.work.push(work);
    request.work = [work];
    this.#startWork(work);
  }

  #startWork(work: Work): void {
    this.#podHost.cpu.run(work.workMs, !work.request.hop.flow.probe, 0, Container.#endWork, work);
  }

  static #endWork(this: void, { request: { container, work }, code }: Work): void {
    work?.shift();
    if (work?.[0]) container.#startWork(work[0]);
    code.receive(200, 'null');
  }

  #write(hop: Hop, level: LogLevel, message: string): void {
    if (hop.flow.probe || this.#quietLevels.includes(level)) return;
    this.#podHost.log(level, message.slice(0, MAX_MESSAGE_CHARS), hop.trace?.id);
  }

  #wallMs(): number {
    return EPOCH_MS + this.#world.clock.now() + this.#podHost.conditions.clockOffsetMs;
  }
}
