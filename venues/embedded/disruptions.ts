import { every } from '../../common/clock.ts';
import type { Disruption, Disruptions, PodDisruption, Traffic } from '../venue.ts';
import type { Cluster } from './cluster.ts';
import { CALM, type Conditions } from './container.ts';
import type { Pod } from './pod.ts';
import type { World } from './world.ts';

type Undo = () => void;

/** Disruptions change a pod's or a link's conditions. What requests then suffer is for the rest of the model to find. */
export class EmbeddedDisruptions implements Disruptions {
  readonly #world: World;
  readonly #cluster: Cluster;
  readonly #traffic: Traffic;
  readonly #active = new Map<string, Undo[]>();
  #started = 0;

  constructor(world: World, cluster: Cluster, traffic: Traffic) {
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
    const { clock, mesh } = this.#world;
    switch (disruption.kind) {
      case 'delay':
      case 'loss':
        mesh.links.add(disruption);
        return [() => mesh.links.delete(disruption)];
      case 'requests': {
        const send = (): void => clock.spawn(() => this.#traffic.send(disruption));
        const timer = every(clock, Math.round(1000 / disruption.perSecond), send);
        return [() => timer.cancel()];
      }
      default:
        return this.#cluster.pods(disruption.service, disruption.zone).map((pod) => this.#disturb(pod, disruption));
    }
  }

  #disturb(pod: Pod, disruption: PodDisruption): Undo {
    const set = <K extends keyof Conditions>(condition: K, value: Conditions[K]): Undo => {
      pod.conditions[condition] = value;
      return () => (pod.conditions[condition] = CALM[condition]);
    };
    switch (disruption.kind) {
      case 'freeze':
        return set('frozen', true);
      case 'dns':
        return set('dnsBroken', true);
      case 'cpu':
        return set('rivalCpuShare', disruption.shareOfLimit);
      case 'clock':
        return set('clockOffsetMs', disruption.offsetMs);
      case 'memory':
        pod.crowdedMemoryShare = disruption.shareOfLimit;
        return () => (pod.crowdedMemoryShare = 0);
      case 'kill': {
        const kill = (): void => pod.terminate('Error', 137);
        const timer = every(this.#world.clock, disruption.everyMs, kill);
        kill();
        return () => timer.cancel();
      }
    }
  }
}
