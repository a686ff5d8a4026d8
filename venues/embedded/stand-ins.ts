import { must } from '../../common/errors.ts';
import { ZONES } from '../application.ts';
import { CALM } from '../runtime/conditions.ts';
import { Container } from '../runtime/container.ts';
import type { ContainerDeps } from '../runtime/container-deps.ts';
import type { Carrier } from '../runtime/mesh.ts';
import { type PlatformSettings, platformSettings } from '../runtime/settings.ts';
import type { StoreAccess } from '../runtime/store-access.ts';
import type { Release } from '../venue.ts';
import { Cpu } from './cpu.ts';

/**
 * A known-good container of each service. A probe's requests go to these for every service but its target. Both
 * built-in venues use them.
 */
export class StandIns {
  readonly #containers = new Map<string, Container>();

  async start(
    surroundings: ContainerDeps,
    knownGood: ReadonlyMap<string, Release>,
    storesFor: (service: string, platform: PlatformSettings) => StoreAccess,
  ): Promise<void> {
    for (const [service, release] of knownGood) {
      // A stand-in serves every zone and any number of journeys at once, so it has no queues to wait in.
      const settings = { ...release.settings[ZONES[0]], 'server.workers': 1000, 'db.poolSize': 1000 };
      const platform = platformSettings(settings);
      const container = new Container(surroundings, service, settings, {
        conditions: CALM,
        cpu: new Cpu(surroundings.clock, platform.cpuMillis, CALM),
        stores: storesFor(service, platform),
        log: () => undefined,
        failed: () => undefined,
      });
      await container.start(release.source);
      this.#containers.set(service, container);
    }
  }

  readonly carry: Carrier = (hop, service, route, body, travelMs, caller) =>
    must(this.#containers.get(service), 'stand-in').serve(hop, route, body, travelMs, caller);
}
