import { writeSync } from 'node:fs';
import { CALM } from '../../../runtime/conditions.ts';
import { Container } from '../../../runtime/container.ts';
import { resolvedSettings } from '../../../runtime/directory.ts';
import type { EngineFor, GuestFailure } from '../../../runtime/engine.ts';
import { liveOrStandIn, Mesh } from '../../../runtime/mesh.ts';
import type { LogLevel } from '../../../runtime/protocol.ts';
import { type PlatformSettings } from '../../../runtime/settings.ts';
import { COLUMN, type Gauge } from '../../../telemetry/metric-names.ts';
import type { Reading } from '../../../telemetry/metrics.ts';
import { hostOf, runtimeDepsOf, variable } from '../environment.ts';
import { Exposition } from '../exposition.ts';
import {
  CONTROL,
  type ControlApi,
  type Directive,
  type Fragment,
  type ServiceRelease,
  workloadName,
} from '../protocol.ts';
import { peer } from '../rpc.ts';
import { liveOrStandInStores, realStores } from '../stores/access.ts';
import { fromWire, httpCarrier, type Serving } from '../wire.ts';
import { Resources } from './resources.ts';
import { standInStores } from './stand-in-stores.ts';

/** One service in a real pod. It runs the same `Container` as the embedded venue, on real CPU, memory and sockets. */
export class ServicePod {
  readonly platform: PlatformSettings;
  readonly container: Container;
  readonly exposition = new Exposition();
  readonly #release: ServiceRelease;
  readonly #deps: ReturnType<typeof runtimeDepsOf>;
  readonly #control = peer<ControlApi>(hostOf(CONTROL));
  readonly #conditions = { ...CALM };
  readonly #resources: Resources;
  readonly #mesh: Mesh;
  #fragments: Fragment[] = [];
  #version = -1;

  constructor(release: ServiceRelease, engineFor: EngineFor) {
    const { application, service, zone, settings } = release;
    const deps = runtimeDepsOf(application);
    const { clock } = deps;
    const platform = resolvedSettings(application.name, settings);
    const toService = httpCarrier(clock, (callee, hop) => workloadName(callee, hop.zone));
    this.platform = platform;
    this.#release = release;
    this.#deps = deps;
    this.#resources = new Resources(clock, platform);
    this.#mesh = new Mesh(
      deps,
      liveOrStandIn(
        toService,
        httpCarrier(clock, () => CONTROL),
      ),
    );
    this.container = new Container({ ...deps, engineFor, mesh: this.#mesh }, service, settings, {
      conditions: this.#conditions,
      cpu: this.#resources.cpu,
      stores: liveOrStandInStores(
        realStores(deps, service, platform, zone),
        standInStores(clock, service, platform, this.#control),
      ),
      log: (...line) => this.log(...line),
      failed: (failure) => this.fail(failure),
    });
  }

  readonly serve: Serving['serve'] = (wireHop, _service, route, body, done) => {
    const hop = fromWire(wireHop);
    this.container.serve(hop, route, body, 0, {
      receive: (status, answer) => {
        if (hop.trace?.spans.length) this.#fragments.push(hop.trace);
        done(hop.flow.calls, status, answer);
      },
    });
  };

  log(level: LogLevel, message: string, traceId?: string): void {
    const series = this.#deps.metrics.of(this.#release.service)[this.#release.zone];
    if (level === 'error') series.add(COLUMN.log_errors);
    if (level === 'warn') series.add(COLUMN.log_warnings);
    process.stdout.write(`${JSON.stringify({ level, message, traceId })}\n`);
  }

  fail({ kind, message }: GuestFailure): void {
    if (kind === 'out-of-memory') this.#resources.retain(Infinity);
    writeSync(1, `${JSON.stringify({ level: 'error', message })}\n`);
    process.exit(kind === 'crashed' ? 1 : 137);
  }

  direct({ version, zeroDateMs, shifts, links, conditions }: Directive): void {
    if (version < this.#version) return;
    this.#version = version;
    this.#deps.clock.zeroDateMs = zeroDateMs;
    Object.assign(this.#mesh, { shifts, links });
    Object.assign(this.#conditions, conditions);
    // The directive is applied after the answer is sent, since applying it may kill the process.
    setImmediate(() => this.#resources.applyConditions(this.#conditions));
  }

  /** Sends what has happened since the last report, and takes on the directive that comes back. */
  async report(): Promise<void> {
    const { container, platform } = this;
    const { service, zone, application } = this.#release;
    this.#resources.retain(container.retainedBytes() * application.retainedByteWeight);
    const usage = this.#resources.usage();
    const levels: [Gauge, number][] = [
      ['cpu_utilization', Math.min(1, usage.cpuMillis / platform.cpuMillis)],
      ['cpu_backlog_ms', this.#resources.cpu.backlogMs],
      ['memory_utilization', usage.memoryMi / platform.memoryMi],
      ['pool_utilization', container.stores.pool.utilization],
      ['worker_utilization', container.workers.utilization],
      ['clock_offset_seconds', Math.abs(this.#conditions.clockOffsetMs) / 1000],
    ];
    const gauges = levels.map(([gauge, value]): Reading => [service, zone, COLUMN[gauge], value]);
    const counters = this.#deps.metrics.take();
    const fragments = this.#fragments;
    this.#fragments = [];
    this.exposition.record([...counters, ...gauges]);
    const place = { pod: variable('POD_NAME'), address: variable('POD_IP') };
    this.direct(await this.#control('report', { ...place, usage, counters, gauges, fragments }));
  }
}
