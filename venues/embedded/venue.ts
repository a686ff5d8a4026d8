import { every, type Timer } from '../../common/clock.ts';
import { isStore, seriesOf } from '../application.ts';
import { CAPABILITIES } from '../capabilities.ts';
import { EPOCH_MS } from '../runtime/container.ts';
import type { EngineFor } from '../runtime/engine.ts';
import { type Carrier, liveOrStandIn, Mesh } from '../runtime/mesh.ts';
import { checkCommand, checkRange } from '../stores/rules.ts';
import { AlertManager } from '../telemetry/alerts.ts';
import { MetricStore, SAMPLE_MS } from '../telemetry/metrics.ts';
import { ALERT_RULES } from '../telemetry/rules/index.ts';
import { Scrapes } from '../telemetry/scrapes.ts';
import { TraceLog } from '../telemetry/trace-log.ts';
import { balancingOf } from '../traffic/balancing.ts';
import { TrafficGenerator } from '../traffic/generator.ts';
import type { Venue, VenueSetup } from '../venue.ts';
import { Cluster } from './cluster.ts';
import { EmbeddedDisruptions } from './disruptions.ts';
import { Endpoints } from './endpoints.ts';
import { StandIns } from './stand-ins.ts';
import { ModelStores } from './stores/model-stores.ts';
import type { World } from './world.ts';

/**
 * The application, its cluster and its stores, inside this process and on the given clock. `around` lets a measurement
 * see every request on its way to a service.
 */
export function embeddedVenue(
  { application, releases, clock, seed }: VenueSetup,
  engineFor: EngineFor,
  around = (carry: Carrier): Carrier => carry,
): Venue {
  const metrics = new MetricStore(seriesOf(application));
  const deps = { application, clock, metrics };
  const endpoints = new Endpoints();
  const standIns = new StandIns();
  const mesh = new Mesh(deps, around(liveOrStandIn(endpoints.carry, standIns.carry)));
  const stores = new ModelStores(deps, mesh);
  const world: World = { ...deps, engineFor, mesh, endpoints, stores };
  const cluster = new Cluster();
  const traces = new TraceLog();
  const traffic = new TrafficGenerator(
    {
      ...world,
      stored: async (...row) => stores.stored(...row),
      traced: (trace) => traces.add(trace),
      probePassed: (probe) => (probe.keepsWrites ? stores.keepWrites(probe) : stores.probePassed(probe)),
    },
    seed,
  );
  const alerts = new AlertManager(ALERT_RULES, application, metrics);
  const scrapes = new Scrapes(metrics);
  let sampling: Timer | undefined;

  const sample = (): void => {
    cluster.sample();
    stores.sample();
    traffic.sample(clock.now());
    metrics.closeSample(clock.now());
    scrapes.record(cluster.deployments);
    alerts.evaluate(clock.now());
  };

  return {
    prepare: async () => undefined,
    async start() {
      await cluster.start(world, releases);
      await standIns.start(world, releases, (service) => stores.accessFor(service));
      traffic.start();
      sampling = every(clock, SAMPLE_MS, sample);
    },
    async stop() {
      traffic.stop();
      sampling?.cancel();
    },
    capabilities: CAPABILITIES.embedded,
    noisyTiming: false,
    startDateMs: () => EPOCH_MS,
    workloads: cluster,
    modelledDeployments: () => cluster.deployments.map((deployment) => deployment.modelled),
    balancer: {
      inspect: async () =>
        balancingOf({
          services: application.services,
          backendsOf: (service, zone) => cluster.backends(service, zone),
          rules: mesh.balancerRules,
          shifts: mesh.shifts,
          nowMs: clock.now(),
        }),
    },
    traffic,
    disruptions: new EmbeddedDisruptions(world, cluster, traffic),
    stores: {
      inspect: async (store) => stores[store].inspect(),
      async read(range) {
        checkRange(application, range);
        return stores.read(range);
      },
      async apply(store, command) {
        checkCommand(application, store, command);
        stores[store].apply(command);
        stores.mendProbesWrites(command);
      },
    },
    telemetry: {
      metrics,
      scrapes,
      alerts$: alerts.changes$,
      logs: async (target, { zone, previous = false } = {}) =>
        isStore(target) ? stores[target].logs.toArray() : cluster.logs(target, zone, previous),
      replacedPods: async (service, zone) => cluster.replacedPods(service, zone),
      traces: async () => traces.list(traffic.failures.traces()),
      failedJourneys: async () => traffic.failures.list(),
      events: async () => cluster.events.toArray(),
    },
  };
}
