import { drawAt } from '../../common/random.ts';
import type { Zone } from '../application.ts';
import { SERVICE_PORT } from '../runtime/settings.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import type { Series } from '../telemetry/metrics.ts';
import { routedZone, shiftsOf } from '../traffic/shifts.ts';
import type { LinkDisruption, Shift } from '../venue.ts';
import type { Container } from './container.ts';
import { closeSpan, type Done, type Flow, type Hop, isLive, nextHop, openSpan } from './hop.ts';
import type { Ground } from './world.ts';

const CROSS_ZONE_MS = 1;
const MAX_DEPTH = 40;
const MAX_CALLS_PER_JOURNEY = 1000;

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

/** The network between services: it picks a zone and a ready pod, takes time, loses packets and counts what it sees. */
export class Mesh {
  shifts: readonly Shift[] = [];
  readonly links = new Set<LinkDisruption>();
  readonly #ground: Ground;
  readonly #endpoints: ReadonlyMap<string, Record<Zone, readonly Container[]>>;

  constructor(ground: Ground) {
    this.#ground = ground;
    this.#endpoints = new Map(ground.application.services.map(({ name }) => [name, { 'zone-a': [], 'zone-b': [] }]));
  }

  has(service: string): boolean {
    return this.#endpoints.has(service);
  }

  setEndpoints(service: string, zone: Zone, ready: readonly Container[]): void {
    const zones = this.#endpoints.get(service);
    if (zones) zones[zone] = ready;
  }

  send(from: Hop, service: string, route: string, body: string, timeoutMs: number, done: Done): void {
    const { clock, metrics } = this.#ground;
    const { flow, key } = from;
    const startMs = clock.now();
    const zone = this.#zoneFor(flow, service, from.zone);
    const span = openSpan(from, service, zone, route, startMs);
    const hop = nextHop(from, 0, zone, span ? (from.trace?.spans.length ?? 0) - 1 : from.span);
    const series = flow.probe ? undefined : metrics.of(service)[zone];
    const { oneWayMs, lost } = this.#link(
      hop,
      service,
      0.3 + 0.4 * drawAt(key, 0) + (zone === from.zone ? 0 : CROSS_ZONE_MS),
    );

    let open = true;
    const end: Done = (status, answer) => {
      if (!open) return;
      open = false;
      timeout.cancel();
      closeSpan(span, clock.now(), status, answer);
      if (series) countRequest(series, status, clock.now() - startMs, 2 * oneWayMs, lost);
      if (series) countRequest(metrics.of(zone)[zone], status, clock.now() - startMs, 2 * oneWayMs, lost);
      done(status, answer);
    };
    const timeout = clock.after(timeoutMs, () => end(504, `timeout of ${timeoutMs} ms exceeded`));
    const reply: Done = (status, answer) => void clock.after(oneWayMs, () => end(status, answer));

    if (++flow.calls > MAX_CALLS_PER_JOURNEY || hop.depth > MAX_DEPTH) return reply(508, 'loop detected');
    if (lost) return;
    const container = this.#containerFor(hop, service);
    if (!container) reply(503, 'no healthy upstream');
    else if (container.platform.port !== SERVICE_PORT) reply(503, `connect ECONNREFUSED ${service}:${SERVICE_PORT}`);
    else container.serve(hop, route, body, oneWayMs, reply);
  }

  #zoneFor(flow: Flow, service: string, zone: Zone): Zone {
    if (this.shifts.length === 0) return zone;
    const shifts = flow.probe ? shiftsOf(this.shifts, flow.probe.target) : this.shifts;
    return routedZone(shifts, service, zone, this.#ground.clock.now());
  }

  #link(hop: Hop, service: string, baseMs: number): { oneWayMs: number; lost: boolean } {
    const link = { oneWayMs: baseMs, lost: false };
    for (const trouble of this.links) {
      const onPath = trouble.zone === hop.zone && (trouble.service ?? service) === service;
      if (!onPath || !isLive(hop.flow, trouble.service ?? trouble.zone)) continue;
      if (trouble.kind === 'delay') link.oneWayMs += (trouble.delayMs / 2) * (0.9 + 0.2 * drawAt(hop.key, 1));
      else link.lost ||= drawAt(hop.key, 2) < trouble.share;
    }
    return link;
  }

  #containerFor({ flow, zone, key }: Hop, service: string): Container | undefined {
    if (flow.probe && flow.probe.target !== service) return flow.probe.standIn(service);
    const ready = this.#endpoints.get(service)?.[zone] ?? [];
    return ready[Math.floor(drawAt(key, 3) * ready.length)];
  }
}

function countRequest(series: Series, status: number, durationMs: number, networkMs: number, lost: boolean): void {
  series.add(COLUMN.requests);
  series.add(COLUMN.network_ms, networkMs);
  series.addLatency(durationMs);
  if (status === 200) return;
  series.add(status < 500 ? COLUMN.client_errors : COLUMN.errors);
  if (lost) series.add(COLUMN.retransmits);
  const column = STATUS_COLUMNS[status];
  if (column !== undefined) series.add(column);
}
