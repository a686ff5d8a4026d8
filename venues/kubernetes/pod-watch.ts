import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';
import type { Observable } from 'rxjs';
import type { Clock } from '../../common/clock.ts';
import { obtain } from '../../common/collections.ts';
import { isZone, type Zone } from '../application.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import type { MetricStore, Series } from '../telemetry/metrics.ts';
import type { PodPhase, PodStatus, Termination } from '../venue.ts';
import type { Mirror } from './api/mirror.ts';
import { ANNOTATION, NAME_LABEL, ZONE_LABEL } from './labels.ts';
import { MAIN_CONTAINER } from './manifests/common.ts';
import type { Usage } from './pods/protocol.ts';

/** By now a container that has started has been asked at least once whether it is ready. */
const READINESS_ASKED_MS = 6000;

/**
 * When the harness saw a pod change. The cluster's own timestamps have only whole seconds, and come from another clock.
 */
interface PodObservation {
  createdMs: number;
  restarts: number;
  unreadySinceMs?: number | undefined;
  termination?: Termination & { container: string | undefined };
}

export interface WatchedPod extends PodStatus {
  rollout: number;
  failingReadiness: boolean;
}

/** The service and zone of a pod, and the container to watch. A pod with no zone is left out of the metrics. */
export type PodPlacer = (pod: V1Pod) => { service: string; zone: Zone | undefined; container?: string | undefined };

const byOurLabels: PodPlacer = ({ metadata }) => {
  const { [NAME_LABEL]: service = '', [ZONE_LABEL]: zone = '' } = metadata?.labels ?? {};
  return { service, zone: isZone(zone) ? zone : undefined, container: MAIN_CONTAINER };
};

/** Writes a workload's gauges, given how many pods it should have. */
export function samplePods(series: Series, pods: readonly WatchedPod[], replicas: number): void {
  const count = (holds: (pod: WatchedPod) => boolean): number => pods.filter(holds).length;
  series.add(COLUMN.replicas_unavailable, Math.max(0, replicas - count(({ ready }) => ready)));
  series.add(
    COLUMN.pods_crash_looping,
    count(({ status }) => status === 'CrashLoopBackOff'),
  );
  series.add(
    COLUMN.pods_image_failing,
    count(({ status }) => status === 'ErrImagePull' || status === 'ImagePullBackOff'),
  );
  series.add(
    COLUMN.pods_failing_readiness,
    count(({ failingReadiness }) => failingReadiness),
  );
}

/** What the kubelets say of the services' pods, as statuses and as metrics. */
export class PodWatch {
  /** Each pod's usage, as it last reported it. */
  usage: Record<string, Usage> = {};
  readonly changes$: Observable<unknown>;
  readonly mirror: Mirror<V1Pod>;
  readonly placeOf: PodPlacer;
  readonly #clock: Clock;
  readonly #metrics: MetricStore;
  readonly #seen = new Map<string | undefined, PodObservation>();

  constructor(mirror: Mirror<V1Pod>, clock: Clock, metrics: MetricStore, placeOf = byOurLabels) {
    this.placeOf = placeOf;
    this.mirror = mirror;
    this.#clock = clock;
    this.#metrics = metrics;
    this.changes$ = mirror.changes$;
    mirror.changes$.subscribe((pod) => this.#see(pod));
  }

  /** Dates everything seen so far at time 0, when the run's clock starts. */
  begin(): void {
    for (const seen of this.#seen.values())
      Object.assign(seen, { createdMs: 0, termination: seen.termination && { ...seen.termination, atMs: 0 } });
  }

  /** Oldest first, and without those that are being deleted. */
  of(service: string, zone?: Zone): WatchedPod[] {
    return this.#placedIn(service, zone)
      .filter(({ metadata }) => !metadata?.deletionTimestamp)
      .map((pod) => this.#statusOf(pod))
      .sort((a, b) => a.createdMs - b.createdMs);
  }

  /** The pods that are being deleted. */
  stopping(service: string, zone: Zone): Pick<WatchedPod, 'name' | 'rollout' | 'ready'>[] {
    return this.#placedIn(service, zone).flatMap(({ metadata: { name = '', annotations, deletionTimestamp } = {} }) =>
      deletionTimestamp ? { name, rollout: Number(annotations?.[ANNOTATION.rollout]), ready: false } : [],
    );
  }

  #placedIn(service: string, zone: Zone | undefined): V1Pod[] {
    return this.mirror.items.filter((pod) => {
      const place = this.placeOf(pod);
      return place.service === service && (zone ?? place.zone) === place.zone;
    });
  }

  #statusOf(pod: V1Pod): WatchedPod {
    const { name = '', annotations = {} } = pod.metadata ?? {};
    const container = this.#containerOf(pod);
    const { createdMs, unreadySinceMs = Infinity, termination } = this.#seenOf(pod);
    const status = phaseOf(pod, container);
    return {
      name,
      revision: annotations[ANNOTATION.revision] ?? '',
      status,
      ready: container?.ready ?? false,
      restarts: container?.restartCount ?? 0,
      createdMs,
      ...((status === 'Running' ? this.usage[name] : undefined) ?? { memoryMi: 0, cpuMillis: 0 }),
      lastTermination: termination && {
        reason: termination.reason,
        exitCode: termination.exitCode,
        atMs: termination.atMs,
      },
      rollout: Number(annotations[ANNOTATION.rollout]),
      failingReadiness: this.#clock.now() - unreadySinceMs > READINESS_ASKED_MS,
    };
  }

  #containerOf(pod: V1Pod): V1ContainerStatus | undefined {
    const { container } = this.placeOf(pod);
    return pod.status?.containerStatuses?.find(({ name }) => (container ?? name) === name);
  }

  #seenOf({ metadata }: V1Pod): PodObservation {
    return obtain(this.#seen, metadata?.uid, () => ({ createdMs: this.#clock.now(), restarts: 0 }));
  }

  #see(pod: V1Pod): void {
    const { service, zone } = this.placeOf(pod);
    if (pod.metadata?.deletionTimestamp) return void this.#seen.delete(pod.metadata.uid);
    const seen = this.#seenOf(pod);
    const container = this.#containerOf(pod);
    if (!container || !zone) return;
    const series = this.#metrics.of(service)[zone];
    const atMs = this.#clock.now();
    series.add(COLUMN.restarts, Math.max(0, container.restartCount - seen.restarts));
    seen.restarts = container.restartCount;
    seen.unreadySinceMs = container.started && !container.ready ? (seen.unreadySinceMs ?? atMs) : undefined;

    const ended = container.state?.terminated ?? container.lastState?.terminated;
    if (!ended || (seen.termination && ended.containerID === seen.termination.container)) return;
    const reason = ended.reason === 'OOMKilled' ? 'OOMKilled' : 'Error';
    seen.termination = { reason, exitCode: ended.exitCode, atMs, container: ended.containerID };
    if (reason === 'OOMKilled') series.add(COLUMN.oom_kills);
  }
}

function phaseOf(pod: V1Pod, container: V1ContainerStatus | undefined): PodPhase {
  const waiting = container?.state?.waiting?.reason;
  if (!pod.spec?.nodeName) return 'Pending';
  if (container?.state?.running) return 'Running';
  if (waiting === 'ErrImagePull' || waiting === 'ImagePullBackOff' || waiting === 'CrashLoopBackOff') return waiting;
  // The kubelet shows a container that has ended for a while before it says that it is backing off.
  return container?.state?.terminated && container.restartCount > 0 ? 'CrashLoopBackOff' : 'ContainerCreating';
}
