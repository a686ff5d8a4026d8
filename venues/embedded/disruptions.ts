import { every } from '../../common/clock.ts';
import { CALM, conditionOf } from '../runtime/conditions.ts';
import type { TrafficGenerator } from '../traffic/generator.ts';
import { type Disruption, type Disruptions, isOnLink, type PodDisruption } from '../venue.ts';
import type { Cluster } from './cluster.ts';
import type { Pod } from './pod.ts';
import type { World } from './world.ts';

type Undo = () => void;

/**
 * A disruption only changes the conditions of a pod or a link. Its effect on requests emerges from the rest of the
 * model.
 */
export class EmbeddedDisruptions implements Disruptions {
  readonly #world: World;
  readonly #cluster: Cluster;
  readonly #traffic: TrafficGenerator;
  readonly #active = new Map<string, Undo[]>();
  #started = 0;

  constructor(world: World, cluster: Cluster, traffic: TrafficGenerator) {
    this.#world = world;
    this.#cluster = cluster;
    this.#traffic = traffic;
  }

  async start(disruption: Disruption): Promise<string> {
    const id = String(++this.#started);
    this.#active.set(id, this.#apply(disruption));
    return id;
  }

  async stop(id: string): Promise<void> {
    for (const undo of this.#active.get(id) ?? []) undo();
    this.#active.delete(id);
  }

  #apply(disruption: Disruption): Undo[] {
    if (isOnLink(disruption)) return [this.#world.mesh.addLink(disruption)];
    switch (disruption.kind) {
      case 'requests':
      case 'pollers':
        return [this.#traffic.addClients(disruption)];
      case 'nodes':
        return this.#cluster.barFromNodes(disruption.service, disruption.zone);
      default:
        return this.#disruptPods(disruption);
    }
  }

  #disruptPods(disruption: PodDisruption): Undo[] {
    const { service, zone, fromNodes } = disruption;
    const undos: Undo[] = [];
    const strike = (pod: Pod): void => void undos.push(this.#disruptPod(pod, disruption));
    for (const pod of this.#cluster.pods(service, zone)) strike(pod);
    if (fromNodes) undos.push(...this.#cluster.onNewPod(service, zone, strike));
    return undos;
  }

  #disruptPod(pod: Pod, disruption: PodDisruption): Undo {
    if (disruption.kind === 'kill') {
      const kill = (): void => pod.terminate('Error', 137);
      const timer = every(this.#world.clock, disruption.everyMs, kill);
      kill();
      return () => timer.cancel();
    }
    const [condition, value] = conditionOf(disruption);
    Object.assign(pod.conditions, { [condition]: value });
    return () => Object.assign(pod.conditions, { [condition]: CALM[condition] });
  }
}
