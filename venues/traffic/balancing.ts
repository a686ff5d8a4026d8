import { round, unique } from '../../common/collections.ts';
import { ZONES, type Zone } from '../application.ts';
import type { Backend, BalancerRule, Route, ServiceBalancing } from '../balancer.ts';
import { certificateNamed, issuedCertificates } from '../runtime/certificates.ts';
import { platformSettings, type Settings } from '../runtime/settings.ts';
import type { Shift } from '../venue.ts';
import { routedZone } from './shifts.ts';

/** Works out the load balancer's state from a venue's pods, rules and shifts. */

/** A pod is draining if it is shutting down, or the balancer has been told that it is. */
export function backendOf(pod: { name: string; ready: boolean }, draining: boolean, settings: Settings): Backend {
  const { certificate, balancer } = platformSettings(settings);
  const health = pod.ready ? 'healthy' : 'unhealthy';
  return { pod: pod.name, state: draining ? 'draining' : health, certificate, ...balancer };
}

export interface BalancerInputs {
  services: readonly { name: string }[];
  backendsOf(this: void, service: string, zone: Zone): Backend[];
  rules: readonly BalancerRule[];
  shifts: readonly Shift[];
  nowMs: number;
}

export function balancingOf({ services, backendsOf, rules, shifts, nowMs }: BalancerInputs): ServiceBalancing[] {
  return services.map(({ name: service }) => {
    const rulesIn = (zone: Zone): BalancerRule[] =>
      rules.filter((rule) => rule.zone === zone && (rule.service ?? service) === service);
    const zones = ZONES.map((zone) => {
      const destination = routedZone(shifts, service, zone, nowMs);
      const routes = routesOf(service, destination, rulesIn(destination));
      return { zone, routes, backends: backendsOf(service, zone) };
    });
    const served = zones.flatMap(({ backends }) => backends.map(({ certificate }) => certificate));
    const certificates = unique([...served, ...issuedCertificates(service)])
      .sort()
      .map((name) => ({
        ...certificateNamed(name),
        revokedIn: ZONES.filter((zone) =>
          rulesIn(zone).some((rule) => rule.kind === 'revocation' && rule.certificate === name),
        ),
        inUse: served.includes(name),
      }));
    return { service, zones, certificates };
  });
}

/** The mesh compares one draw with the share of every rule, and the last rule that matches wins. */
function routesOf(service: string, zone: Zone, rules: readonly BalancerRule[]): Route[] {
  const diverted: Route[] = [];
  let taken = 0;
  for (const rule of rules.toReversed()) {
    if (rule.kind !== 'misroute' || rule.share <= taken) continue;
    diverted.push({ service: rule.to, zone, share: round(rule.share - taken, 3) });
    taken = rule.share;
  }
  return taken < 1 ? [{ service, zone, share: round(1 - taken, 3) }, ...diverted] : diverted;
}
