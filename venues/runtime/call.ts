import type { Clock, Timer } from '../../common/clock.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import type { Series } from '../telemetry/metrics.ts';
import type { Span } from '../telemetry/records.ts';
import { closeSpan, type Receiver } from './hop.ts';

const STATUS_COLUMNS: Readonly<Record<number, number>> = {
  401: COLUMN.unauthorized,
  403: COLUMN.unauthorized,
  404: COLUMN.not_found,
  429: COLUMN.throttled,
  500: COLUMN.exceptions,
  502: COLUMN.bad_gateways,
  503: COLUMN.unavailable,
  504: COLUMN.timeouts,
};

/** What the network does to one request. */
export interface Link {
  oneWayMs: number;
  lost: boolean;
  reset: boolean;
  /** The service that the request reaches. */
  to: string;
}

/** One request through the mesh. It ends when its answer has travelled back or at its timeout, and is then counted. */
export class Call implements Receiver {
  readonly #clock: Clock;
  readonly #link: Link;
  readonly #span: Span | undefined;
  readonly #series: readonly Series[];
  readonly #timeoutMs: number;
  readonly #caller: Receiver;
  readonly #startMs: number;
  #timeout: Timer | undefined;
  #status = 0;
  #body = '';

  constructor(
    clock: Clock,
    link: Link,
    span: Span | undefined,
    series: readonly Series[],
    timeoutMs: number,
    caller: Receiver,
  ) {
    this.#clock = clock;
    this.#link = link;
    this.#span = span;
    this.#series = series;
    this.#timeoutMs = timeoutMs;
    this.#caller = caller;
    this.#startMs = clock.now();
    this.#timeout = clock.after(timeoutMs, Call.#timeOut, this);
  }

  /** Starts the service's answer on its way back. Only the first counts. */
  receive(status: number, body: string): void {
    if (this.#status !== 0) return;
    this.#status = status;
    this.#body = body;
    this.#clock.after(this.#link.oneWayMs, Call.#arrive, this);
  }

  static #arrive(this: void, call: Call): void {
    call.#end(call.#status, call.#body);
  }

  static #timeOut(this: void, call: Call): void {
    call.#end(504, `timeout of ${call.#timeoutMs} ms exceeded`);
  }

  #end(status: number, body: string): void {
    if (!this.#timeout) return;
    this.#timeout.cancel();
    this.#timeout = undefined;
    const nowMs = this.#clock.now();
    closeSpan(this.#span, nowMs, status, body);
    for (const series of this.#series) countRequest(series, status, nowMs - this.#startMs, this.#link);
    this.#caller.receive(status, body);
  }
}

function countRequest(series: Series, status: number, durationMs: number, { oneWayMs, lost }: Link): void {
  series.add(COLUMN.requests);
  series.add(COLUMN.network_ms, 2 * oneWayMs);
  series.addLatency(durationMs);
  if (status === 200) return;
  series.add(status < 500 ? COLUMN.client_errors : COLUMN.errors);
  if (lost) series.add(COLUMN.retransmits);
  const column = STATUS_COLUMNS[status];
  if (column !== undefined) series.add(column);
}
