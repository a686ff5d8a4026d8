import type { Timer } from '../../common/clock.ts';
import { Ring } from '../../common/collections.ts';
import { sha256 } from '../../common/hash.ts';
import type { Zone } from '../application.ts';
import type { Backend } from '../balancer.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import { type ClusterEvent, LOG_LINES, REPLACED_PODS_KEPT, type ReplacedPod } from '../telemetry/records.ts';
import { backendOf } from '../traffic/balancing.ts';
import type { ModelledDeployment, ModelledReplicaSet, Release, Workload } from '../venue.ts';
import { type Deployable, RETIRE_AFTER_MS, sameInZone } from '../workloads.ts';
import { Pod } from './pod.ts';
import type { World } from './world.ts';

const GRACE_MS = 6000;
const REPLICA_SETS_KEPT = 8;

/** The pods of one service in one zone, and their rolling updates. */
export class Deployment implements Deployable {
  readonly service: string;
  readonly zone: Zone;
  readonly #world: World;
  readonly #events: Ring<ClusterEvent>;
  readonly #replaced = new Ring<{ pod: Pod; atMs: number }>(REPLACED_PODS_KEPT);
  readonly #podWatchers = new Set<(pod: Pod) => void>();
  readonly #replicaSets = new Ring<Omit<ModelledReplicaSet, 'pods'>>(REPLICA_SETS_KEPT);
  /** Only `modelled` reads this. */
  readonly #progress = { generation: 0, scaledMs: 0, retiredOld: false, completed: false };
  #release: Release;
  #replicas = 1;
  #current: Pod[] = [];
  #old: Pod[] = [];
  #generation = 0;
  #created = 0;
  #barred = false;
  #rollout: { deadline: Timer; requested: boolean; waiting: ((ready: boolean) => void)[] } | undefined;

  constructor(world: World, events: Ring<ClusterEvent>, service: string, zone: Zone, release: Release) {
    this.service = service;
    this.zone = zone;
    this.#world = world;
    this.#events = events;
    this.#release = release;
    this.#addReplicaSet();
  }

  get pods(): Pod[] {
    return [...this.#old, ...this.#current];
  }

  get status(): Workload {
    const { revision, settings } = this.#release;
    const pods = this.pods.map((pod) => pod.status);
    return {
      service: this.service,
      zone: this.zone,
      revision,
      replicas: this.#replicas,
      settings: settings[this.zone],
      pods,
    };
  }

  get modelled(): ModelledDeployment {
    const stopping = this.#stopping().map(({ pod, atMs }) => ({ ...pod.modelled, deletedMs: atMs }));
    // A pod with no container has nothing to wait for.
    const pods = [...stopping.filter(({ status }) => status === 'Running'), ...this.pods.map((pod) => pod.modelled)];
    const replicaSets = this.#replicaSets
      .toArray()
      .map((each) => ({ ...each, pods: pods.filter(({ name }) => name.startsWith(`${each.name}-`)) }));
    return { service: this.service, zone: this.zone, replicas: this.#replicas, ...this.#progress, replicaSets };
  }

  get replacedPods(): ReplacedPod[] {
    return this.#replaced.toArray().map(({ pod: { spec, previousLogs, logs }, atMs }) => ({
      name: spec.name,
      zone: this.zone,
      revision: spec.release.revision,
      replacedMs: atMs,
      lines: [...previousLogs.toArray(), ...logs.toArray()].slice(-LOG_LINES),
    }));
  }

  get backends(): Backend[] {
    const stopping = this.#stopping().map(({ pod }) => pod);
    return [...stopping, ...this.pods].map((pod) =>
      backendOf(pod.status, stopping.includes(pod) || pod.conditions.drained, pod.spec.release.settings[this.zone]),
    );
  }

  async deploy(release: Release): Promise<boolean> {
    if (sameInZone(release, this.#release, this.zone)) return this.#current.every((pod) => pod.serving);
    this.#release = release;
    return this.restart();
  }

  restart(): Promise<boolean> {
    this.#generation++;
    this.#progress.completed = false;
    this.#addReplicaSet();
    this.#old = this.pods;
    this.#current = [];
    return this.scale(this.#replicas);
  }

  scale(replicas: number): Promise<boolean> {
    this.#replicas = replicas;
    this.#progress.generation++;
    this.#progress.scaledMs = this.#world.clock.now();
    this.#progress.retiredOld = false;
    return this.#roll(true);
  }

  /** Creates or removes pods until there are as many as desired. `requested` is false after an eviction. */
  #roll(requested: boolean): Promise<boolean> {
    const replicas = this.#replicas;
    for (const pod of this.#current.splice(replicas)) this.#retire(pod);
    while (this.#current.length < replicas) this.#current.push(this.#createPod());
    if (this.#generation > 0 || this.#created > 1) {
      const message = `Scaled replica set ${this.#replicaSet()} to ${replicas}`;
      this.#record({
        type: 'Normal',
        reason: 'ScalingReplicaSet',
        object: `deployment/${this.service}-${this.zone}`,
        message,
      });
    }
    return new Promise((resolve) => {
      this.#rollout?.deadline.cancel();
      this.#rollout = {
        deadline: this.#world.clock.after(RETIRE_AFTER_MS, () => this.#finishRollout(false)),
        requested: requested || (this.#rollout?.requested ?? false),
        waiting: [...(this.#rollout?.waiting ?? []), resolve],
      };
      this.#reconcile();
    });
  }

  /** Evicts the pods. Those that replace them fit no node until the returned function is called. */
  barFromNodes(): () => void {
    this.#barred = true;
    for (const pod of [...this.#old.splice(0), ...this.#current.splice(0)]) this.#retire(pod);
    void this.#roll(false);
    return () => {
      this.#barred = false;
      for (const pod of this.pods) if (pod.status.status === 'Pending') pod.schedule();
    };
  }

  /** Calls `watcher` with each new pod, until the returned function is called. */
  onNewPod(watcher: (pod: Pod) => void): () => void {
    this.#podWatchers.add(watcher);
    return () => this.#podWatchers.delete(watcher);
  }

  sample(): void {
    for (const pod of this.pods) pod.sample();
    const unavailable = Math.max(0, this.#replicas - this.pods.filter((pod) => pod.serving).length);
    this.#world.metrics.of(this.service)[this.zone].add(COLUMN.replicas_unavailable, unavailable);
  }

  #reconcile(): void {
    const ready = this.#current.every((pod) => pod.serving);
    this.#progress.completed ||= ready;
    if (this.#rollout && ready) return this.#finishRollout(true);
    this.#world.endpoints.set(
      this.service,
      this.zone,
      this.pods.flatMap((pod) => pod.serving ?? []),
    );
  }

  #finishRollout(ready: boolean): void {
    const rollout = this.#rollout;
    this.#rollout = undefined;
    rollout?.deadline.cancel();
    if (!ready && rollout?.requested) {
      this.#progress.retiredOld = true;
      this.#progress.generation++;
    }
    for (const pod of this.#old.splice(0)) this.#retire(pod);
    this.#reconcile();
    for (const resolve of rollout?.waiting ?? []) resolve(ready);
  }

  #retire(pod: Pod): void {
    pod.delete(GRACE_MS);
    this.#replaced.push({ pod, atMs: this.#world.clock.now() });
  }

  #stopping(): { pod: Pod; atMs: number }[] {
    const nowMs = this.#world.clock.now();
    return this.#replaced.toArray().filter(({ atMs }) => nowMs < atMs + GRACE_MS);
  }

  #addReplicaSet(): void {
    const createdMs = this.#world.clock.now();
    this.#replicaSets.push({ name: this.#replicaSet(), rollout: this.#generation, release: this.#release, createdMs });
  }

  #createPod(): Pod {
    const warm = this.#created++ === 0;
    const pod = new Pod(this.#world, {
      name: `${this.#replicaSet()}-${sha256(`${this.#replicaSet()}/${this.#created}`).slice(0, 5)}`,
      serial: this.#created,
      service: this.service,
      zone: this.zone,
      release: this.#release,
      warm,
      unschedulable: this.#barred,
      record: (event) => this.#record(event),
      readinessChanged: () => this.#reconcile(),
    });
    for (const watcher of this.#podWatchers) watcher(pod);
    return pod;
  }

  #replicaSet(): string {
    const name = `${this.service}-${this.zone}`;
    return `${name}-${sha256(`${name}/${this.#generation}`).slice(0, 6)}`;
  }

  #record(event: Omit<ClusterEvent, 'atMs' | 'service'>): void {
    this.#events.push({ atMs: this.#world.clock.now(), service: this.service, ...event });
  }
}
