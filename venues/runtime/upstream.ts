import { COLUMN } from '../telemetry/metric-names.ts';
import type { Series } from '../telemetry/metrics.ts';
import { lookupError, portError } from './addresses.ts';
import type { Conditions } from './conditions.ts';
import type { ContainerDeps } from './container-deps.ts';
import { answerAfter, closeSpan, type Hop, nextHop, openSpan, type Receiver } from './hop.ts';
import type { Operation } from './protocol.ts';
import { type PlatformSettings, SERVICE_PORT, type Upstream } from './settings.ts';

const CONNECT_FAILURE_MS = 1;

/** One container's calls to other services, at the addresses in its settings. */
export class Upstreams {
  readonly world: ContainerDeps;
  readonly #service: string;
  readonly #platform: PlatformSettings;
  readonly #pod: Readonly<Conditions>;

  constructor(world: ContainerDeps, service: string, platform: PlatformSettings, pod: Readonly<Conditions>) {
    this.world = world;
    this.#service = service;
    this.#platform = platform;
    this.#pod = pod;
  }

  call(hop: Hop, operation: Operation, caller: Receiver): void {
    const { clock, metrics } = this.world;
    const { name } = operation;
    const upstream = this.#platform.upstreams.get(name);
    if (!upstream) return answerAfter(clock, 0, caller, 500, `no setting named upstream.${name}.address`);
    const series = hop.flow.probe ? undefined : metrics.in(this.#service, hop.zone);
    new Attempts(this, upstream, hop, operation, series, caller).send();
  }

  connectError(upstream: Upstream): string | undefined {
    return lookupError(upstream, this.world.mesh.has(upstream.host), this.#pod) ?? portError(upstream, SERVICE_PORT);
  }
}

/**
 * Retries a call as the settings say, and counts each attempt. A refusal (4xx) keeps its status; any failure reaches the
 * caller's code as a 502.
 */
class Attempts implements Receiver {
  readonly #upstreams: Upstreams;
  readonly #upstream: Upstream;
  readonly #operation: Operation;
  readonly #series: Series | undefined;
  readonly #caller: Receiver;
  #hop: Hop;
  #retriesLeft: number;
  #startMs = 0;

  constructor(
    upstreams: Upstreams,
    upstream: Upstream,
    hop: Hop,
    operation: Operation,
    series: Series | undefined,
    caller: Receiver,
  ) {
    this.#upstreams = upstreams;
    this.#upstream = upstream;
    this.#operation = operation;
    this.#series = series;
    this.#caller = caller;
    this.#hop = hop;
    this.#retriesLeft = upstream.retries;
  }

  send(): void {
    const { clock, mesh } = this.#upstreams.world;
    const { host, timeoutMs } = this.#upstream;
    const { key: route, body } = this.#operation;
    const hop = this.#hop;
    this.#startMs = clock.now();
    const error = this.#upstreams.connectError(this.#upstream);
    if (!error) return mesh.send(hop, host, route, body, timeoutMs, this);
    closeSpan(openSpan(hop, host, hop.zone, route, this.#startMs), this.#startMs + CONNECT_FAILURE_MS, 503, error);
    answerAfter(clock, CONNECT_FAILURE_MS, this, 503, error);
  }

  receive(status: number, body: string): void {
    if (this.#series) countAttempt(this.#series, status, this.#upstreams.world.clock.now() - this.#startMs);
    if (status < 500) return this.#caller.receive(status, body);
    if (status >= 503 && this.#retriesLeft > 0) {
      this.#retriesLeft--;
      this.#hop = nextHop(this.#hop, -3, this.#hop.zone, this.#hop.span);
      return this.send();
    }
    const { name, key: route } = this.#operation;
    // What went wrong inside another service is in that service's log, not in its caller's.
    this.#caller.receive(502, `${name}/${route}: ${status >= 503 ? body : `upstream answered ${status}`}`);
  }
}

function countAttempt(series: Series, status: number, durationMs: number): void {
  series.add(COLUMN.upstream_requests);
  series.add(COLUMN.upstream_ms, durationMs);
  if (status === 200) return;
  series.add(status < 500 ? COLUMN.upstream_rejections : COLUMN.upstream_errors);
  if (status === 504) series.add(COLUMN.upstream_timeouts);
  if (status === 503) series.add(COLUMN.upstream_connect_errors);
}
