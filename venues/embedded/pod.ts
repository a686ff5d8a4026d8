import type { Timer } from '../../common/clock.ts';
import { Ring } from '../../common/collections.ts';
import type { Zone } from '../application.ts';
import { CALM, type Conditions } from '../runtime/conditions.ts';
import { Container } from '../runtime/container.ts';
import { resolvedSettings, servesProbe } from '../runtime/directory.ts';
import { GuestFailure } from '../runtime/engine.ts';
import { PUBLISHED_IMAGES } from '../runtime/images.ts';
import type { LogLevel } from '../runtime/protocol.ts';
import { type PlatformSettings, RUNTIME_MEMORY_MI } from '../runtime/settings.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import { SAMPLE_MS, type Series } from '../telemetry/metrics.ts';
import { type ClusterEvent, LOG_LINES, type LogLine } from '../telemetry/records.ts';
import type { ModelledPod, PodPhase, PodStatus, Release, Termination } from '../venue.ts';
import { Cpu } from './cpu.ts';
import type { World } from './world.ts';

const CREATE_MS = 1500;
const BOOT_MS = 2500;
/** The kubelet's back-off: it doubles from 10 s to 5 minutes, and starts over after 10 minutes of running. */
const BACK_OFF = { firstMs: 10_000, longestMs: 300_000, resetAfterMs: 600_000 };
export const UNSCHEDULABLE = "0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector.";

export interface PodSpec {
  name: string;
  /** Counts the pods of its deployment. */
  serial: number;
  service: string;
  zone: Zone;
  release: Release;
  /** Skips the start-up, for the pods that a run begins with. */
  warm: boolean;
  /** The pod cannot be scheduled on any node. */
  unschedulable: boolean;
  record(event: Omit<ClusterEvent, 'atMs' | 'service'>): void;
  readinessChanged(): void;
}

/** A pod as the kubelet runs it: pull, start, probe, kill at the memory limit, and restart with back-off. */
export class Pod {
  readonly spec: PodSpec;
  readonly conditions: Conditions = { ...CALM };
  /** Set only while the pod is ready. */
  serving: Container | undefined;
  logs = new Ring<LogLine>(LOG_LINES);
  previousLogs = new Ring<LogLine>(0);
  readonly #world: World;
  readonly #platform: PlatformSettings;
  readonly #series: Series;
  readonly #createdMs: number;
  #phase: PodPhase = 'ContainerCreating';
  #container: Container | undefined;
  #cpu: Cpu | undefined;
  #next: Timer | undefined;
  #startedMs = 0;
  /** Only `modelled` reads these. */
  readonly #times = { scheduledMs: 0, lastStartedMs: 0, readinessChangedMs: 0, waitMs: 0 };
  #restarts = 0;
  #backOffMs = 0;
  #lastTermination: Termination | undefined;
  #failingReadiness = false;
  #deleted = false;
  #usage = { memoryMi: 0, cpuShare: 0 };

  constructor(world: World, spec: PodSpec) {
    this.spec = spec;
    this.#world = world;
    this.#platform = resolvedSettings(world.application.name, spec.release.settings[spec.zone]);
    this.#series = world.metrics.of(spec.service)[spec.zone];
    this.#createdMs = world.clock.now();
    if (spec.unschedulable) {
      this.#phase = 'Pending';
      this.#record('Warning', 'FailedScheduling', UNSCHEDULABLE);
    } else {
      this.schedule();
    }
  }

  schedule(): void {
    const { spec } = this;
    this.#phase = 'ContainerCreating';
    this.#times.scheduledMs = this.#times.readinessChangedMs = this.#world.clock.now();
    this.#record('Normal', 'Scheduled', `Successfully assigned ${spec.name} to a node in ${spec.zone}`);
    this.#later(spec.warm ? 0 : CREATE_MS, () => this.#pull());
  }

  get status(): PodStatus {
    return {
      name: this.spec.name,
      revision: this.spec.release.revision,
      status: this.#phase,
      ready: this.serving !== undefined,
      restarts: this.#restarts,
      createdMs: this.#createdMs,
      memoryMi: Math.round(this.#usage.memoryMi),
      cpuMillis: Math.round(this.#usage.cpuShare * this.#platform.cpuMillis),
      lastTermination: this.#lastTermination,
    };
  }

  get modelled(): ModelledPod {
    return { ...this.status, ...this.#times, serial: this.spec.serial, startedMs: this.#startedMs };
  }

  log(level: LogLevel, message: string, traceId?: string): void {
    if (level === 'error') this.#series.add(COLUMN.log_errors);
    if (level === 'warn') this.#series.add(COLUMN.log_warnings);
    this.logs.push({ atMs: this.#world.clock.now(), pod: this.spec.name, level, message, traceId });
  }

  failed({ kind, message }: GuestFailure): void {
    if (kind === 'out-of-memory') return this.terminate('OOMKilled', 137);
    if (kind === 'crashed') this.log('error', message);
    else this.#record('Warning', 'Unhealthy', `Liveness probe failed: ${message}`);
    this.terminate('Error', kind === 'crashed' ? 1 : 137);
  }

  /** Ends the container, if one is running, and has it restarted. */
  terminate(reason: Termination['reason'], exitCode: number): void {
    if (!this.#container) return;
    const atMs = this.#world.clock.now();
    this.#stopContainer();
    if (this.#deleted) return;
    this.#lastTermination = { reason, exitCode, atMs };
    this.previousLogs = this.logs;
    this.logs = new Ring(LOG_LINES);
    if (reason === 'OOMKilled') this.#series.add(COLUMN.oom_kills);
    if (atMs - this.#startedMs > BACK_OFF.resetAfterMs) this.#backOffMs = 0;
    this.#times.lastStartedMs = this.#startedMs;
    this.#times.waitMs = this.#backOffMs;
    if (this.#backOffMs > 0) this.#record('Warning', 'BackOff', 'Back-off restarting failed container');
    this.#phase = this.#backOffMs > 0 ? 'CrashLoopBackOff' : 'ContainerCreating';
    this.#later(this.#backOffMs + CREATE_MS, () => {
      this.#restarts++;
      this.#series.add(COLUMN.restarts);
      this.#start();
    });
    this.#backOffMs = Math.min(Math.max(2 * this.#backOffMs, BACK_OFF.firstMs), BACK_OFF.longestMs);
  }

  /** Lets open requests finish for `graceMs`, then ends the container for good. */
  delete(graceMs: number): void {
    this.#deleted = true;
    this.#record('Normal', 'Killing', 'Stopping container');
    this.#later(graceMs, () => this.#stopContainer());
  }

  /** Takes the pod's gauges, and enforces its memory limit. */
  sample(): void {
    const series = this.#series;
    const { hogCpuShare, clockOffsetMs } = this.conditions;
    this.#weigh();
    const container = this.#container;
    this.#usage.cpuShare = this.#cpu ? Math.min(1, this.#cpu.takeUtilization(SAMPLE_MS) + hogCpuShare) : 0;
    series.raise('cpu_utilization', this.#usage.cpuShare);
    series.raise('cpu_backlog_ms', this.#cpu?.backlogMs ?? 0);
    series.raise('memory_utilization', Math.min(1, this.#usage.memoryMi / this.#platform.memoryMi));
    series.raise('pool_utilization', container?.stores.pool.utilization ?? 0);
    series.raise('worker_utilization', container?.workers.utilization ?? 0);
    series.raise('clock_offset_seconds', Math.abs(clockOffsetMs) / 1000);
    if (this.#phase === 'CrashLoopBackOff') series.add(COLUMN.pods_crash_looping);
    if (this.#phase === 'ErrImagePull' || this.#phase === 'ImagePullBackOff') series.add(COLUMN.pods_image_failing);
    if (this.#failingReadiness) series.add(COLUMN.pods_failing_readiness);
  }

  #weigh(): void {
    const retainedMi = ((this.#container?.retainedBytes() ?? 0) * this.#world.application.retainedByteWeight) / 2 ** 20;
    const limitMi = this.#platform.memoryMi;
    this.#usage.memoryMi = this.#container
      ? Math.max(RUNTIME_MEMORY_MI + retainedMi, this.conditions.crowdedMemoryShare * limitMi)
      : 0;
    if (this.#usage.memoryMi >= limitMi) this.terminate('OOMKilled', 137);
  }

  #pull(): void {
    const { image } = this.#platform;
    if (PUBLISHED_IMAGES.includes(image)) return this.#start();
    this.#phase = 'ErrImagePull';
    this.#record('Warning', 'Failed', `Failed to pull image "${image}": manifest unknown`);
    this.#later(BACK_OFF.firstMs, () => {
      this.#phase = 'ImagePullBackOff';
      this.#record('Warning', 'BackOff', `Back-off pulling image "${image}"`);
    });
  }

  #start(): void {
    const { service, zone, release, warm } = this.spec;
    this.#cpu = new Cpu(this.#world.clock, this.#platform.cpuMillis, this.conditions);
    const container = new Container(this.#world, service, release.settings[zone], {
      conditions: this.conditions,
      cpu: this.#cpu,
      stores: this.#world.stores.accessFor(service, this.#platform),
      log: (level, message, traceId) => this.log(level, message, traceId),
      failed: (failure) => this.failed(failure),
    });
    this.#container = container;
    this.#phase = 'Running';
    this.#startedMs = this.#world.clock.now();
    this.#record('Normal', 'Started', 'Started container');
    this.log('info', `starting ${service}, revision ${release.revision}, on ${this.#platform.image}`);
    this.#world.clock.spawn(async () => {
      try {
        await container.start(release.source);
      } catch (error) {
        if (!(error instanceof GuestFailure)) throw error;
        return this.failed(error);
      }
      if (this.#container !== container || this.#deleted) return;
      this.#later(warm && this.#restarts === 0 ? 0 : BOOT_MS, () => this.#booted());
    });
  }

  #booted(): void {
    this.#weigh();
    if (!this.#container) return;
    this.log('info', `listening on port ${this.#platform.port}`);
    this.#failingReadiness = !servesProbe(
      this.#world.application.name,
      this.spec.service,
      this.#platform.readinessPath,
    );
    if (this.#failingReadiness) {
      this.log('warn', `GET ${this.#platform.readinessPath} 404`);
      return this.#record('Warning', 'Unhealthy', 'Readiness probe failed: HTTP probe failed with statuscode: 404');
    }
    this.serving = this.#container;
    this.#times.readinessChangedMs = this.#world.clock.now();
    this.spec.readinessChanged();
  }

  #stopContainer(): void {
    if (this.serving) this.#times.readinessChangedMs = this.#world.clock.now();
    this.#container?.stop();
    this.#container = undefined;
    this.#cpu = undefined;
    this.serving = undefined;
    this.#failingReadiness = false;
    this.spec.readinessChanged();
  }

  /** Schedules the pod's next change of state, in place of any that was scheduled before. */
  #later(delayMs: number, step: () => void): void {
    this.#next?.cancel();
    this.#next = this.#world.clock.after(delayMs, step);
  }

  #record(type: ClusterEvent['type'], reason: string, message: string): void {
    if (!this.spec.warm || this.#lastTermination || this.#deleted || type === 'Warning') {
      this.spec.record({ type, reason, object: `pod/${this.spec.name}`, message });
    }
  }
}
