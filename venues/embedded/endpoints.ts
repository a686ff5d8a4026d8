import { drawAt } from '../../common/random.ts';
import type { Zone } from '../application.ts';
import { portError } from '../runtime/addresses.ts';
import type { Container } from '../runtime/container.ts';
import type { Carrier } from '../runtime/mesh.ts';
import { SERVICE_PORT } from '../runtime/settings.ts';

/** Each service's ready containers, by zone. */
export class Endpoints {
  readonly #ready: Record<Zone, Map<string, readonly Container[]>> = { 'zone-a': new Map(), 'zone-b': new Map() };

  set(service: string, zone: Zone, ready: readonly Container[]): void {
    this.#ready[zone].set(service, ready);
  }

  readonly carry: Carrier = (hop, service, route, body, travelMs, caller) => {
    const ready = this.#ready[hop.zone].get(service) ?? [];
    const container = ready[Math.floor(drawAt(hop.key, 3) * ready.length)];
    if (!container) return caller.receive(503, 'no healthy upstream');
    const refusal = portError({ host: service, port: SERVICE_PORT }, container.platform.port);
    if (refusal) caller.receive(503, refusal);
    else container.serve(hop, route, body, travelMs, caller);
  };
}
