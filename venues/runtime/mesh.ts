import { drawAt } from '../../common/random.ts';
import type { Zone } from '../application.ts';
import type { BalancerRule } from '../balancer.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import type { Series } from '../telemetry/metrics.ts';
import { routedZone, shiftsOf } from '../traffic/shifts.ts';
import type { LinkDisruption, Shift } from '../venue.ts';
import type { RuntimeDeps } from './deps.ts';
import { closeSpan, type Done, type Flow, type Hop, isLive, nextHop, openSpan } from './hop.ts';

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

/** Takes a request, after `travelMs`, to a ready pod of the service in the hop's zone. */
export type Carrier = (hop: Hop, service: string, route: string, body: string, travelMs: number, reply: Done) => void;

/** Carries a request to the real service or, for a probe of something else, to its stand-in. */
export function liveOrStandIn(live: Carrier, standIn: Carrier): Carrier {
  return (hop, service, route, body, travelMs, reply) =>
    (isLive(hop.flow, service) ? live : standIn)(hop, service, route, body, travelMs, reply);
}

/**
 * Routes calls to services, as a service mesh does: it picks a zone, adds latency, loses packets and records metrics.
 */
export class Mesh {
  shifts: readonly Shift[] = [];
  links: readonly LinkDisruption[] = [];
  readonly #deps: RuntimeDeps;
  readonly #carry: Carrier;
  readonly #services: ReadonlySet<string>;

  constructor(deps: RuntimeDeps, carry: Carrier) {
    this.#deps = deps;
    this.#carry = carry;
    this.#services = new Set(deps.application.services.map(({ name }) => name));
  }

  /** Delay, loss and jitter are left out: they are the network's, and no balancer knows of them. */
  get balancerRules(): BalancerRule[] {
    return this.links.filter((link) => link.kind === 'misroute' || link.kind === 'revocation');
  }

  has(service: string): boolean {
    return this.#services.has(service);
  }

  /** Applies a disruption to a link. The returned function removes it. */
  addLink(trouble: LinkDisruption): () => void {
    this.links = [...this.links, trouble];
    return () => (this.links = this.links.filter((link) => link !== trouble));
  }

  send(from: Hop, service: string, route: string, body: string, timeoutMs: number, done: Done): void {
    const { clock, metrics } = this.#deps;
    const { flow, key } = from;
    const startMs = clock.now();
    const zone = this.#zoneFor(flow, service, from.zone);
    const span = openSpan(from, service, zone, route, startMs);
    const hop = nextHop(from, 0, zone, span ? (from.trace?.spans.length ?? 0) - 1 : from.span);
    const series = flow.probe ? undefined : metrics.of(service)[zone];
    const { oneWayMs, lost, reset, to } = this.#link(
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
    if (reset) return reply(503, 'read ECONNRESET');
    if (!lost) this.#carry(hop, to, route, body, oneWayMs, reply);
  }

  isRevoked(hop: Hop, service: string, certificate: string): boolean {
    return this.links.some(
      (link) => link.kind === 'revocation' && link.certificate === certificate && isOnPath(link, hop, service),
    );
  }

  #zoneFor(flow: Flow, service: string, zone: Zone): Zone {
    if (this.shifts.length === 0) return zone;
    const shifts = flow.probe ? shiftsOf(this.shifts, flow.probe) : this.shifts;
    return routedZone(shifts, service, zone, this.#deps.clock.now());
  }

  #link(hop: Hop, service: string, baseMs: number): { oneWayMs: number; lost: boolean; reset: boolean; to: string } {
    const link = { oneWayMs: baseMs, lost: false, reset: false, to: service };
    for (const trouble of this.links) {
      if (!isOnPath(trouble, hop, service)) continue;
      if (trouble.kind === 'delay') link.oneWayMs += (trouble.delayMs / 2) * (0.9 + 0.2 * drawAt(hop.key, 1));
      if (trouble.kind === 'loss') link.lost ||= drawAt(hop.key, 2) < trouble.share;
      if (trouble.kind === 'misroute' && drawAt(hop.key, 5) < trouble.share) link.to = trouble.to;
      if (trouble.kind === 'jitter' && !hop.flow.probe) {
        const draw = drawAt(hop.key, 6);
        link.reset ||= draw < trouble.resetShare;
        if (draw < trouble.lateShare) link.oneWayMs += (trouble.lateMs / 2) * drawAt(hop.key, 7) ** 2;
      }
    }
    return link;
  }
}

function isOnPath({ service: struck, zone }: LinkDisruption, hop: Hop, service: string): boolean {
  return zone === hop.zone && (struck ?? service) === service && isLive(hop.flow, struck ?? zone);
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
