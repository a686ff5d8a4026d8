import { every } from '../../../../common/clock.ts';
import { boundedCache } from '../../../../common/collections.ts';
import { messageOf } from '../../../../common/errors.ts';
import { type Application, STORES, type Store, seriesOf, ZONES } from '../../../application.ts';
import { StandIns } from '../../../embedded/stand-ins.ts';
import { ModelStores } from '../../../embedded/stores/model-stores.ts';
import { MESH_PREFIX } from '../../../prometheus/rules.ts';
import { type Flow, type Hop, isLive, type ProbeMark } from '../../../runtime/hop.ts';
import { type Carrier, liveOrStandIn, Mesh } from '../../../runtime/mesh.ts';
import { ownEngine } from '../../../runtime/own-engine.ts';
import type { Session, StoreAccess } from '../../../runtime/store-access.ts';
import { checkCommand, checkRange } from '../../../stores/rules.ts';
import type { Gauge } from '../../../telemetry/metric-names.ts';
import { type Reading, ROW_LENGTH, SAMPLE_MS } from '../../../telemetry/metrics.ts';
import { TrafficGenerator } from '../../../traffic/generator.ts';
import { isOnLink } from '../../../venue.ts';
import type { StoreAdmin } from '../admin/admin.ts';
import { CacheAdmin } from '../admin/cache.ts';
import { DatabaseAdmin } from '../admin/database.ts';
import { QueueAdmin } from '../admin/queue.ts';
import { runtimeDepsOf } from '../environment.ts';
import { Exposition } from '../exposition.ts';
import {
  type ControlApi,
  type ControlRelease,
  referenceName,
  type Sample,
  type WireHop,
  workloadName,
} from '../protocol.ts';
import { liveOrStandInStores, realStores } from '../stores/access.ts';
import { fromWire, httpCarrier, type Serving } from '../wire.ts';
import { Fleet } from './fleet.ts';
import { TraceCollector } from './trace-collector.ts';
import { seeingUsersData } from './users-data.ts';

const MAINTAIN_EVERY_MS = 1000;
const RETRY_MS = 500;
/** How many probe journeys are remembered. Far fewer are ever in progress at once. */
const PROBE_JOURNEYS_KEPT = 3000;

/** Sets up the stores and the stand-ins, and resolves with what the control pod then serves. */
export async function startControl(
  application: Application,
  { knownGood, seed }: ControlRelease,
): Promise<{ api: ControlApi; serve: Serving['serve']; scrape(this: void): string }> {
  const deps = runtimeDepsOf(application);
  const { clock, metrics } = deps;

  // A probe's data is keyed by the identity of its mark, so a hop that returns from a pod must get the same object.
  const marks = boundedCache<ProbeMark>(PROBE_JOURNEYS_KEPT);
  const marked = (probe: ProbeMark | undefined): ProbeMark | undefined =>
    probe && marks(String(probe.journey), () => probe);
  const traces = new TraceCollector(clock);
  const hopFrom = (wireHop: WireHop): Hop => {
    const hop = fromWire({ ...wireHop, probe: marked(wireHop.probe) });
    if (hop.trace) traces.add(hop.trace);
    return hop;
  };
  const standIns = new StandIns();
  const route = liveOrStandIn(
    httpCarrier(clock, (service, hop) => workloadName(service, hop.zone)),
    standIns.carry,
  );
  const toReference = httpCarrier(clock, (_, hop) => referenceName(hop.zone));
  const carry: Carrier = (hop, service, ...request) => {
    marked(hop.flow.probe);
    (hop.flow.probe?.reference === service ? toReference : route)(hop, service, ...request);
  };
  const mesh = new Mesh(deps, carry);
  const fleet = new Fleet(clock, mesh);

  const model = new ModelStores(deps, mesh);
  const modelSessions = boundedCache<Session>(PROBE_JOURNEYS_KEPT);
  const admins = {
    db: new DatabaseAdmin(deps),
    cache: new CacheAdmin(deps),
    queue: new QueueAdmin(deps, mesh, hopFrom),
  };
  const modelFor = (service: string): StoreAccess => seeingUsersData(clock, model, admins, service);
  const storeGauges = new Map<Store, [Gauge, number][]>();
  const maintain = async (store: Store, admin: StoreAdmin): Promise<never> => {
    for (; ; await clock.sleep(MAINTAIN_EVERY_MS))
      storeGauges.set(store, await admin.maintain().catch(() => storeGauges.get(store) ?? []));
  };
  for (const store of STORES) {
    const complain = (error: unknown): true => (console.error(`waiting for ${store}: ${messageOf(error)}`), true);
    while (await admins[store].setUp().catch(complain)) await clock.sleep(RETRY_MS);
    clock.spawn(() => maintain(store, admins[store]));
  }
  await standIns.start(
    { ...deps, mesh, engineFor: () => ownEngine(application) },
    new Map(knownGood),
    (service, platform) =>
      liveOrStandInStores(realStores(deps, service, { ...platform, poolSize: 16 }, 'probe'), modelFor(service)),
  );

  const stored = async (flow: Flow, table: string, key: string): Promise<string | undefined> =>
    (isLive(flow, 'db') ? admins.db : model).stored(flow, table, key);
  const traffic = new TrafficGenerator(
    {
      ...deps,
      mesh,
      stored,
      traced: (trace) => traces.add(trace),
      probePassed: (probe) => model.probePassed(probe),
    },
    seed,
  );
  let samples: Sample[] = [];
  traffic.journeys$.subscribe((tally) =>
    samples.push({ toMs: tally.fromMs + SAMPLE_MS, tally, readings: metrics.take() }),
  );
  const sample = (): void => {
    metrics.merge(fleet.gauges());
    admins.queue.deliveries.sample();
    for (const [store, gauges] of storeGauges) {
      for (const zone of ZONES) for (const gauge of gauges) metrics.of(store)[zone].raise(...gauge);
    }
    traffic.sample(Math.round(clock.now() / SAMPLE_MS) * SAMPLE_MS);
  };
  const undos = new Map<string, () => unknown>();
  let exposition: Exposition | undefined;

  const api: ControlApi = {
    async begin(nowMs) {
      clock.zeroDateMs += clock.now() - nowMs;
      metrics.take();
      traffic.start();
      every(clock, SAMPLE_MS, sample);
      clock.spawn(() => fleet.direct());
      return clock.zeroDateMs;
    },
    samples: async (afterMs) => (samples = samples.filter(({ toMs }) => toMs > afterMs)),
    usage: async () => fleet.usage(),
    async expose(run, readings) {
      // Prometheus sees no increase in a counter's first value, so all start at 0.
      const zeros = (): Reading[] =>
        seriesOf(application).flatMap((target) =>
          ZONES.flatMap((zone) =>
            Array.from({ length: ROW_LENGTH }, (_, column): Reading => [target, zone, column, 0]),
          ),
        );
      const first = exposition ? [] : zeros();
      (exposition ??= new Exposition(MESH_PREFIX, `run="${run}",`)).record([...first, ...readings]);
    },
    traces: async () => traces.log.list(traffic.failures.traces()),
    failedJourneys: async () => traffic.failures.list(),
    balancer: async () => ({ rules: mesh.balancerRules, shifts: mesh.shifts, drained: fleet.drained() }),
    shift: (shift) => traffic.shift(shift).then(() => fleet.direct()),
    shifts: () => traffic.shifts(),
    send: (request) => traffic.send(request),
    async probe(journey) {
      // A store or a zone has no known-good code, so the entry service's shows how the machines are doing.
      const reference = journey.target !== undefined && mesh.has(journey.target) ? journey.target : application.entry;
      const [{ slowness, failedPromptly, ...result }, control] = await Promise.all([
        traffic.probe(journey),
        traffic.control(journey, reference),
      ]);
      return { ...result, timing: { slowness, failedPromptly, control } };
    },
    inspect: (store) => admins[store].inspect(),
    async read(range) {
      checkRange(application, range);
      if (range.store === 'queue') return admins.queue.deliveries.deadLetters(range);
      return await (range.store === 'db' ? admins.db.read(range) : admins.cache.read(range));
    },
    async apply(store, command) {
      checkCommand(application, store, command);
      await admins[store].apply(command);
      model.mendProbesWrites(command);
    },
    async disrupt(id, disruption, pods) {
      if (disruption.kind === 'requests' || disruption.kind === 'pollers') {
        undos.set(id, traffic.addClients(disruption));
      } else if (isOnLink(disruption)) {
        const remove = mesh.addLink(disruption);
        undos.set(id, () => (remove(), fleet.direct()));
        await fleet.direct();
      } else {
        undos.set(id, await fleet.disrupt(disruption, pods));
      }
    },
    async calm(id) {
      const undo = undos.get(id);
      undos.delete(id);
      await undo?.();
    },
    async report(report) {
      metrics.merge(report.counters);
      for (const fragment of report.fragments) traces.add(fragment);
      return fleet.hear(report);
    },
    execute(service, wireHop, operation, session) {
      const hop = hopFrom(wireHop);
      const access = modelFor(service);
      const through = session === null ? access : modelSessions(session, () => access.session(hop));
      return new Promise((resolve) =>
        through.execute(hop, operation, {
          receive(...answer) {
            if (operation.kind === 'db.rollback' && session !== null)
              modelSessions(session, () => access.session(hop)).close();
            resolve(answer);
          },
        }),
      );
    },
  };
  const serve: Serving['serve'] = (wireHop, service, path, body, done) => {
    const hop = hopFrom(wireHop);
    standIns.carry(hop, service, path, body, 0, { receive: (...answer) => done(hop.flow.calls, ...answer) });
  };
  return { api, serve, scrape: () => String(exposition ?? '') };
}
