import { Ring } from '../../common/collections.ts';
import { ZONES, type Zone } from '../application.ts';
import type { Backend } from '../balancer.ts';
import { type ClusterEvent, EVENTS_KEPT, type LogLine, type ReplacedPod } from '../telemetry/records.ts';
import type { Release } from '../venue.ts';
import { WorkloadSet } from '../workloads.ts';
import { Deployment } from './deployment.ts';
import type { Pod } from './pod.ts';
import type { World } from './world.ts';

/** The modelled deployments, with their pods, logs and events. */
export class Cluster extends WorkloadSet<Deployment> {
  readonly events = new Ring<ClusterEvent>(EVENTS_KEPT);

  async start(world: World, releases: ReadonlyMap<string, Release>): Promise<void> {
    this.deployments = [...releases].flatMap(([service, release]) =>
      ZONES.map((zone) => new Deployment(world, this.events, service, zone, release)),
    );
    const ready = await Promise.all(this.deployments.map((deployment) => deployment.scale(1)));
    const stuck = this.deployments[ready.indexOf(false)];
    if (stuck) throw new Error(`${stuck.service} did not become ready in ${stuck.zone}`);
  }

  pods(service: string, zone?: Zone): Pod[] {
    return this.of(service, zone).flatMap((deployment) => deployment.pods);
  }

  barFromNodes(service: string, zone: Zone): (() => void)[] {
    return this.of(service, zone).map((deployment) => deployment.barFromNodes());
  }

  onNewPod(service: string, zone: Zone, watcher: (pod: Pod) => void): (() => void)[] {
    return this.of(service, zone).map((deployment) => deployment.onNewPod(watcher));
  }

  backends(service: string, zone: Zone): Backend[] {
    return this.of(service, zone).flatMap((deployment) => deployment.backends);
  }

  replacedPods(service: string, zone?: Zone): ReplacedPod[] {
    return this.of(service, zone)
      .flatMap((deployment) => deployment.replacedPods)
      .sort((a, b) => a.replacedMs - b.replacedMs);
  }

  logs(service: string, zone: Zone | undefined, previous: boolean): LogLine[] {
    return this.pods(service, zone)
      .flatMap((pod) => (previous ? pod.previousLogs : pod.logs).toArray())
      .sort((a, b) => a.atMs - b.atMs);
  }
}
