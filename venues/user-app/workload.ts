import type { Clock } from '../../common/clock.ts';
import { groupBy } from '../../common/collections.ts';
import { SECOND } from '../../common/duration.ts';
import { orElse } from '../../common/errors.ts';
import { ZONES } from '../application.ts';
import { nameOf, type Ref, type Rest, titleOf } from '../kubernetes/api/objects.ts';
import { ANNOTATION } from '../kubernetes/labels.ts';
import { type PodWatch, samplePods } from '../kubernetes/pod-watch.ts';
import type { Settings } from '../runtime/settings.ts';
import type { MetricStore } from '../telemetry/metrics.ts';
import type { Release, Workload } from '../venue.ts';
import type { Deployable } from '../workloads.ts';
import { type Controller, containerOf, type Inventory, type Parts, partsOf } from './inventory.ts';
import { bindingsOf, type SettingBinding, settingsOfBindings } from './settings.ts';
import type { UserAppSpec, WorkloadSpec } from './spec.ts';
import { unstick } from './stuck-pods.ts';
import type { UndoLog } from './undo-log.ts';

const RESTARTED_AT = 'kubectl.kubernetes.io/restartedAt';
const BROKEN = ['ErrImagePull', 'ImagePullBackOff', 'CrashLoopBackOff'];

export interface WorkloadDeps {
  spec: UserAppSpec;
  rest: Rest;
  undoLog: UndoLog;
  clock: Clock;
  metrics: MetricStore;
  pods: PodWatch;
  /** The namespace's objects, as the watches last saw them. */
  inventory(): Inventory;
}

/** One of the user's workloads. It is always shown in the first zone. */
export class UserWorkload implements Deployable {
  readonly service: string;
  readonly zone = ZONES[0];
  readonly workload: WorkloadSpec;
  /** The workload's objects as the run found them. */
  readonly parts: Parts;
  /** The container to watch. The template names it, since a cluster may put a sidecar first in the pods. */
  readonly container: string | undefined;
  readonly bindings: readonly SettingBinding[];
  readonly #deps: WorkloadDeps;
  readonly #ref: Ref;
  #released: Settings;
  #revision = 'd0';
  #rollouts = 0;

  constructor(deps: WorkloadDeps, workload: WorkloadSpec, inventory: Inventory) {
    this.service = workload.name;
    this.workload = workload;
    this.parts = partsOf(inventory, workload);
    this.container = containerOf(this.parts.controller, workload.container)?.name;
    this.bindings = bindingsOf(workload, this.parts);
    this.#deps = deps;
    this.#ref = { kind: workload.kind, name: workload.object };
    this.#released = settingsOfBindings(this.bindings);
  }

  /** The workload's objects in their present state. A Service still counts after a fault has changed its selector. */
  get live(): Parts {
    const inventory = this.#deps.inventory();
    const now = <T extends object>(apiObjects: readonly T[], was: T): T =>
      apiObjects.find((each) => nameOf(each) === nameOf(was)) ?? was;
    return {
      controller: now(inventory[this.workload.kind], this.parts.controller),
      services: this.parts.services.map((each) => now(inventory.Service, each)),
      configMaps: this.parts.configMaps.map((each) => now(inventory.ConfigMap, each)),
    };
  }

  get status(): Workload {
    const { service, zone, live } = this;
    const settings = orElse({}, () => settingsOfBindings(bindingsOf(this.workload, live)));
    const pods = this.#deps.pods.of(service).map(({ rollout: _rollout, failingReadiness: _failing, ...pod }) => ({
      ...pod,
      memoryMi: Number.NaN,
      cpuMillis: Number.NaN,
    }));
    return { service, zone, revision: this.#revision, replicas: live.controller.spec?.replicas ?? 1, settings, pods };
  }

  get ready(): boolean {
    return hasRolledOut(this.live.controller);
  }

  async deploy({ revision, settings: { [ZONES[0]]: settings } }: Release): Promise<boolean> {
    const from = this.#released;
    const changed = this.bindings.filter(({ key }) => settings[key] !== from[key]);
    this.#released = settings;
    this.#revision = revision;
    let whole = true;
    const write = (bindings: readonly SettingBinding[]) => (apiObject: object) => {
      for (const binding of bindings)
        whole = binding.write(apiObject, settings[binding.key] ?? '', from[binding.key] ?? '') && whole;
    };
    const onController = changed.filter(({ ref }) => ref.kind === this.#ref.kind);
    const others = groupBy(
      changed.filter((binding) => !onController.includes(binding)),
      ({ ref }) => titleOf(ref),
    );
    const edits = [...others.values()].flatMap((bindings) =>
      bindings[0] ? this.#deps.undoLog.edit(bindings[0].ref, write(bindings)) : [],
    );
    const rollout = changed.some(({ rolls, key }) => rolls || key === 'replicas')
      ? this.#roll((controller) => {
          write(onController)(controller);
          // Nothing else makes pods read a ConfigMap again.
          if (changed.some(({ ref }) => ref.kind === 'ConfigMap')) annotate(controller, ANNOTATION.revision, revision);
        })
      : onController.length === 0 || this.#deps.undoLog.edit(this.#ref, write(onController));
    return (await Promise.all([...edits, rollout])).every(Boolean) && whole;
  }

  restart(): Promise<boolean> {
    return this.#roll((controller) => annotate(controller, RESTARTED_AT, new Date().toISOString()));
  }

  scale(replicas: number): Promise<boolean> {
    return this.#roll(({ spec }) => spec && Object.assign(spec, { replicas }));
  }

  sample(): void {
    const { metrics, pods } = this.#deps;
    // A workload that has been scaled to zero is reported as missing its original pods.
    const wanted = this.live.controller.spec?.replicas || (this.parts.controller.spec?.replicas ?? 1);
    samplePods(metrics.of(this.service)[this.zone], pods.of(this.service), wanted);
  }

  /**
   * Changes the controller and waits for the rollout. If the rollout fails, the old pods are retired, since they would
   * hide the defect.
   */
  async #roll(change: (controller: Controller) => unknown): Promise<boolean> {
    const { undoLog, clock, spec, pods, rest } = this.#deps;
    const rollout = ++this.#rollouts;
    const old = pods.of(this.service).map(({ name }) => name);
    const usual = this.parts.controller.spec?.strategy?.rollingUpdate?.maxUnavailable;
    const allow = ({ spec: live }: Controller, maxUnavailable: typeof usual): unknown =>
      live?.strategy?.rollingUpdate && Object.assign(live.strategy.rollingUpdate, { maxUnavailable });
    const written = await undoLog.edit(this.#ref, (controller: Controller) => {
      allow(controller, usual);
      change(controller);
    });
    if (!written) return false;
    if (this.#ref.kind === 'StatefulSet') await unstick(rest, spec.namespace, this.#ref.name);
    const failed = (): boolean =>
      pods
        .of(this.service)
        .some(
          ({ name, status, lastTermination }) => !old.includes(name) && (BROKEN.includes(status) || lastTermination),
        );
    const endMs = clock.now() + spec.readyWithinMs * Math.max(1, written.spec?.replicas ?? 1);
    for (; clock.now() < endMs && !failed(); await clock.sleep(SECOND)) {
      if (hasRolledOut(this.live.controller, written.metadata?.generation)) return true;
    }
    if (rollout === this.#rollouts)
      await undoLog.edit(this.#ref, (controller: Controller) => allow(controller, '100%'));
    return false;
  }
}

function annotate({ spec }: Controller, name: string, value: string): void {
  if (spec) ((spec.template.metadata ??= {}).annotations ??= {})[name] = value;
}

export function hasRolledOut({ metadata, spec, status = {} }: Controller, generation = metadata?.generation): boolean {
  const { observedGeneration = 0, replicas = 0, updatedReplicas = 0, readyReplicas = 0 } = status;
  return (
    observedGeneration >= (generation ?? 0) &&
    [replicas, updatedReplicas, readyReplicas].every((count) => count === (spec?.replicas ?? 1))
  );
}
