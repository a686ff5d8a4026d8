import { drawAt } from '../../common/random.ts';
import type { Zone } from '../application.ts';
import type { BalancerRule } from '../balancer.ts';
import { routedZone, shiftsOf } from '../traffic/shifts.ts';
import type { LinkDisruption, Shift } from '../venue.ts';
import { Call, type Link } from './call.ts';
import type { RuntimeDeps } from './deps.ts';
import { type Flow, type Hop, isLive, nextHop, openSpan, type Receiver } from './hop.ts';

const CROSS_ZONE_MS = 1;
const MAX_DEPTH = 40;
const MAX_CALLS_PER_JOURNEY = 1000;

/** Takes a request, after `travelMs`, to a ready pod of the service in the hop's zone. */
export type Carrier = (
  hop: Hop,
  service: string,
  route: string,
  body: string,
  travelMs: number,
  caller: Receiver,
) => void;

/** Carries a request to the real service or, for a probe of something else, to its stand-in. */
export function liveOrStandIn(live: Carrier, standIn: Carrier): Carrier {
  return (hop, service, route, body, travelMs, caller) =>
    (isLive(hop.flow, service) ? live : standIn)(hop, service, route, body, travelMs, caller);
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

  send(from: Hop, service: string, route: string, body: string, timeoutMs: number, caller: Receiver): void {
    const { clock, metrics } = this.#deps;
    const { flow, key } = from;
    const zone = this.#zoneFor(flow, service, from.zone);
    const span = openSpan(from, service, zone, route, clock.now());
    const hop = nextHop(from, 0, zone, span ? (from.trace?.spans.length ?? 0) - 1 : from.span);
    const link = this.#link(hop, service, 0.3 + 0.4 * drawAt(key, 0) + (zone === from.zone ? 0 : CROSS_ZONE_MS));
    const series = flow.probe ? [] : [metrics.in(service, zone), metrics.in(zone, zone)];
    const call = new Call(clock, link, span, series, timeoutMs, caller);

    if (++flow.calls > MAX_CALLS_PER_JOURNEY || hop.depth > MAX_DEPTH) return call.receive(508, 'loop detected');
    if (link.reset) return call.receive(503, 'read ECONNRESET');
    if (!link.lost) this.#carry(hop, link.to, route, body, link.oneWayMs, call);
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

  #link(hop: Hop, service: string, baseMs: number): Link {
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
