import type { CoreV1Event, V1Pod } from '@kubernetes/client-node';
import type { Clock } from '../../common/clock.ts';
import type { ClusterApi } from '../kubernetes/api/api.ts';
import { Mirror } from '../kubernetes/api/mirror.ts';
import { type ApiObject, list, nameOf, pathOf, type Ref, type Rest } from '../kubernetes/api/objects.ts';
import { PodWatch } from '../kubernetes/pod-watch.ts';
import type { MetricStore } from '../telemetry/metrics.ts';
import { changeable, INVENTORY_KINDS, type Inventory, inventoryOf, partsOf } from './inventory.ts';
import { ownerOf } from './other-workloads.ts';
import type { UserAppSpec } from './spec.ts';
import { UndoLog } from './undo-log.ts';
import { UserWorkload, type WorkloadDeps } from './workload.ts';

export interface ClaimOptions {
  api: ClusterApi;
  spec: UserAppSpec;
  /** The run's own namespace. */
  runNamespace: string;
  clock: Clock;
  metrics: MetricStore;
  note(this: void, text: string): void;
}

/** A user's namespace while a run has claimed it: its workloads, the watches on them, and the undo log. */
export class ClaimedNamespace implements WorkloadDeps {
  readonly spec: UserAppSpec;
  readonly rest: Rest;
  readonly clock: Clock;
  readonly metrics: MetricStore;
  readonly undoLog: UndoLog;
  readonly pods: PodWatch;
  readonly podMirror: Mirror<V1Pod>;
  readonly events: Mirror<CoreV1Event>;
  readonly userWorkloads: UserWorkload[];
  /** The objects that the run may change. */
  readonly refs: Ref[];
  readonly #mirrors: ReadonlyMap<string, Mirror<ApiObject>>;

  constructor({ api, spec, runNamespace, clock, metrics, note }: ClaimOptions, found: Inventory) {
    const { namespace } = spec;
    const mirror = <T extends ApiObject>(path: string): Mirror<T> =>
      new Mirror<T>(api, path, () => list<T>(api.rest, path));
    const apiObjects = spec.workloads.flatMap((workload) => changeable(workload, partsOf(found, workload)));
    this.spec = spec;
    this.rest = api.rest;
    this.clock = clock;
    this.metrics = metrics;
    this.refs = apiObjects.map(([ref]) => ref);
    this.undoLog = new UndoLog(api.rest, runNamespace, namespace, apiObjects, note);
    this.#mirrors = new Map(INVENTORY_KINDS.map((kind) => [kind, mirror(pathOf(namespace, kind))]));
    this.podMirror = mirror(pathOf(namespace, 'Pod'));
    this.events = mirror(`/api/v1/namespaces/${namespace}/events`);
    this.userWorkloads = spec.workloads.map((workload) => new UserWorkload(this, workload, found));
    this.pods = new PodWatch(this.podMirror, clock, metrics, (pod) => {
      const { service = '', zone, container } = this.workloadOf(pod) ?? {};
      return { service, zone, container };
    });
  }

  /** Keeps the watches running, and rejects if the cluster stays unreachable. */
  follow(): Promise<unknown> {
    return Promise.all([...this.#mirrors.values(), this.podMirror, this.events].map((each) => each.follow()));
  }

  inventory(): Inventory {
    return inventoryOf((kind) => this.#mirrors.get(kind)?.items ?? []);
  }

  /**
   * The workload that owns a pod. Labels do not decide this, since Jobs and other Deployments may have the same ones.
   */
  workloadOf(pod: V1Pod): UserWorkload | undefined {
    const owner = ownerOf(pod);
    return this.userWorkloads.find(({ workload }) => `${workload.kind} ${workload.object}` === owner);
  }

  /** The workload that an object such as a pod or a ReplicaSet is named after. */
  namedAfter(name: string): UserWorkload | undefined {
    return this.userWorkloads
      .filter(({ workload }) => `${name}-`.startsWith(`${workload.object}-`))
      .sort((a, b) => b.workload.object.length - a.workload.object.length)[0];
  }

  /** The workload behind each Service. */
  get hosts(): Record<string, string> {
    return Object.fromEntries(
      this.userWorkloads.flatMap(({ service, parts }) => parts.services.map((each) => [nameOf(each), service])),
    );
  }
}
