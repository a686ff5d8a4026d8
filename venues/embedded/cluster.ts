import { Ring } from '../../common/collections.ts';
import { ZONES, type Zone } from '../application.ts';
import type { ClusterEvent, LogLine } from '../telemetry/records.ts';
import type { Release, Workload, Workloads } from '../venue.ts';
import { Deployment } from './deployment.ts';
import type { Pod } from './pod.ts';
import type { World } from './world.ts';

const EVENTS_KEPT = 2000;

/** Every service's deployments. */
export class Cluster implements Workloads {
  readonly events = new Ring<ClusterEvent>(EVENTS_KEPT);
  readonly #world: World;
  #deployments: Deployment[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  async start(releases: ReadonlyMap<string, Release>): Promise<void> {
    this.#deployments = [...releases].flatMap(([service, release]) =>
      ZONES.map((zone) => new Deployment(this.#world, this.events, service, zone, release)),
    );
    const ready = await Promise.all(this.#deployments.map((deployment) => deployment.scale(1)));
    const stuck = this.#deployments[ready.indexOf(false)];
    if (stuck) throw new Error(`${stuck.service} did not become ready in ${stuck.zone}`);
  }

  async list(): Promise<Workload[]> {
    return this.#deployments.map((deployment) => deployment.status);
  }

  deploy(service: string, release: Release): Promise<boolean> {
    return allReady(this.#of(service).map((deployment) => deployment.deploy(release)));
  }

  restart(service: string, zone?: Zone): Promise<boolean> {
    return allReady(this.#of(service, zone).map((deployment) => deployment.restart()));
  }

  scale(service: string, replicasPerZone: number): Promise<boolean> {
    return allReady(this.#of(service).map((deployment) => deployment.scale(replicasPerZone)));
  }

  pods(service: string, zone?: Zone): Pod[] {
    return this.#of(service, zone).flatMap((deployment) => deployment.pods);
  }

  logs(service: string, zone: Zone | undefined, previous: boolean): LogLine[] {
    return this.pods(service, zone)
      .flatMap((pod) => (previous ? pod.previousLogs : pod.logs).toArray())
      .sort((a, b) => a.atMs - b.atMs);
  }

  sample(): void {
    for (const deployment of this.#deployments) deployment.sample();
    for (const { name, plannedRps } of this.#world.application.services) {
      for (const zone of ZONES) this.#world.metrics.of(name)[zone].raise('planned_rps', plannedRps);
    }
  }

  #of(service: string, zone?: Zone): Deployment[] {
    return this.#deployments.filter((each) => each.service === service && (zone ?? each.zone) === each.zone);
  }
}

async function allReady(rollouts: Promise<boolean>[]): Promise<boolean> {
  return (await Promise.all(rollouts)).every(Boolean);
}
