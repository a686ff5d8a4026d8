import { every } from '../../../../common/clock.ts';
import type { WallClock } from '../../../../common/wall-clock.ts';
import { CALM, conditionOf } from '../../../runtime/conditions.ts';
import type { Mesh } from '../../../runtime/mesh.ts';
import type { Reading } from '../../../telemetry/metrics.ts';
import type { PodDisruption } from '../../../venue.ts';
import { type Directive, type Report, type ServiceApi, type Usage, workloadName } from '../protocol.ts';
import { peer } from '../rpc.ts';

/** A pod that has not reported for this long has no container running, or a starved one. */
const SILENT_MS = 15_000;
/** A pod that does not accept a directive within this time gets it in the reply to its next report. */
const DIRECT_WAIT_MS = 250;

interface FleetPod extends Omit<Report, 'counters' | 'fragments'> {
  seenMs: number;
}

type PodFilter = (pod: string) => boolean;

/** The services' pods, as they report themselves, and the conditions that each is under. */
export class Fleet {
  readonly #clock: WallClock;
  readonly #mesh: Mesh;
  readonly #members = new Map<string, FleetPod>();
  readonly #troubles = new Set<{
    pods: readonly string[];
    strikes: PodFilter;
    condition: ReturnType<typeof conditionOf>;
  }>();
  #version = 0;

  constructor(clock: WallClock, mesh: Mesh) {
    this.#clock = clock;
    this.#mesh = mesh;
  }

  hear({ pod, address, usage, gauges }: Report): Directive {
    this.#members.set(pod, { pod, address, usage, gauges, seenMs: performance.now() });
    return this.#directiveFor(pod);
  }

  gauges(): Reading[] {
    return this.#heard().flatMap(({ gauges }) => gauges);
  }

  usage(): Record<string, Usage> {
    return Object.fromEntries(this.#heard().map(({ pod, usage }) => [pod, usage]));
  }

  /** The names of the pods that the load balancer takes to be shutting down. */
  drained(): string[] {
    return [...this.#troubles].flatMap(({ pods, condition: [name] }) => (name === 'drained' ? pods : []));
  }

  /** Tells pods, all by default, that something has changed. */
  async direct(pods?: PodFilter): Promise<void> {
    this.#version++;
    const told = this.#heard(pods).map(({ pod, address }) =>
      peer<ServiceApi>(address)('direct', this.#directiveFor(pod)),
    );
    await Promise.race([Promise.allSettled(told), this.#clock.sleep(DIRECT_WAIT_MS)]);
  }

  /** Applies a disruption to pods, and resolves with the function that ends it. */
  async disrupt(disruption: PodDisruption, pods: readonly string[]): Promise<() => unknown> {
    const { service, zone, fromNodes } = disruption;
    const strikes: PodFilter = (pod) =>
      fromNodes ? pod.startsWith(`${workloadName(service, zone)}-`) : pods.includes(pod);
    if (disruption.kind === 'kill') {
      // A container that is already down has nothing to kill.
      const kill = (): void =>
        void Promise.allSettled(this.#heard(strikes).map(({ address }) => peer<ServiceApi>(address)('kill')));
      const timer = every(this.#clock, disruption.everyMs, kill);
      kill();
      return () => timer.cancel();
    }
    const trouble = { pods, strikes, condition: conditionOf(disruption) };
    this.#troubles.add(trouble);
    await this.direct(strikes);
    return () => {
      this.#troubles.delete(trouble);
      return this.direct(strikes);
    };
  }

  #heard(pods?: PodFilter): FleetPod[] {
    for (const [pod, { seenMs }] of this.#members)
      if (performance.now() - seenMs > SILENT_MS) this.#members.delete(pod);
    return [...this.#members.values()].filter(({ pod }) => pods?.(pod) ?? true);
  }

  #directiveFor(pod: string): Directive {
    const conditions = { ...CALM };
    for (const trouble of this.#troubles)
      if (trouble.strikes(pod)) Object.assign(conditions, Object.fromEntries([trouble.condition]));
    const { shifts, links } = this.#mesh;
    return { version: this.#version, zeroDateMs: this.#clock.zeroDateMs, shifts, links, conditions };
  }
}
