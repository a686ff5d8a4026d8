import { type Clock, every, type Timer } from '../../common/clock.ts';
import { type Application, isStore, STORES, targetsOf } from '../application.ts';
import type { EngineFor } from '../runtime/engine.ts';
import { AlertManager } from '../telemetry/alerts.ts';
import { MetricStore, SAMPLE_MS } from '../telemetry/metrics.ts';
import { ALERT_RULES } from '../telemetry/rules/index.ts';
import type { Venue } from '../venue.ts';
import { Cluster } from './cluster.ts';
import { EmbeddedDisruptions } from './disruptions.ts';
import { Mesh } from './mesh.ts';
import { Cache } from './stores/cache.ts';
import { Database } from './stores/database.ts';
import { Dataset } from './stores/dataset.ts';
import { Queue } from './stores/queue.ts';
import { EmbeddedTraffic } from './traffic.ts';
import type { World } from './world.ts';

export interface EmbeddedOptions {
  application: Application;
  clock: Clock;
  seed: number;
  engineFor: EngineFor;
}

/** The application, its cluster and its stores, inside this process and on the given clock. */
export function embeddedVenue({ application, clock, seed, engineFor }: EmbeddedOptions): Venue {
  const metrics = new MetricStore(targetsOf(application));
  const ground = { application, clock, metrics };
  const data = Dataset.seeded(application.tables, clock);
  const mesh = new Mesh(ground);
  const world: World = {
    ...ground,
    engineFor,
    mesh,
    db: new Database(ground, data),
    cache: new Cache(ground, data),
    queue: new Queue(ground, mesh),
  };
  const cluster = new Cluster(world);
  const traffic = new EmbeddedTraffic(world, seed, data);
  const alerts = new AlertManager(ALERT_RULES, application, metrics);
  let sampling: Timer | undefined;

  const sample = (): void => {
    data.expire();
    cluster.sample();
    for (const store of STORES) world[store].sample();
    traffic.sample();
    metrics.closeSample(clock.now());
    alerts.evaluate(clock.now());
  };

  return {
    async start(releases) {
      await cluster.start(releases);
      traffic.start(releases);
      sampling = every(clock, SAMPLE_MS, sample);
    },
    async stop() {
      traffic.stop();
      sampling?.cancel();
    },
    workloads: cluster,
    traffic,
    disruptions: new EmbeddedDisruptions(world, cluster, traffic),
    stores: {
      inspect: async (store) => world[store].inspect(),
      apply: async (store, command) => world[store].apply(command),
    },
    telemetry: {
      metrics,
      alerts$: alerts.changes$,
      logs: async (target, { zone, previous = false } = {}) =>
        isStore(target) ? world[target].logs.toArray() : cluster.logs(target, zone, previous),
      traces: async () => traffic.traces(),
      events: async () => cluster.events.toArray(),
    },
  };
}
