import { Subject } from 'rxjs';
import type { Timer } from '../../common/clock.ts';
import { Ring } from '../../common/collections.ts';
import { must } from '../../common/errors.ts';
import { deriveKey, drawAt, keyOf } from '../../common/random.ts';
import { ZONES, type Zone } from '../application.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import { SAMPLE_MS } from '../telemetry/metrics.ts';
import type { Trace } from '../telemetry/records.ts';
import { type Arrival, arrivals } from '../traffic/arrivals.ts';
import type { JourneyTally } from '../traffic/results.ts';
import { type Answer, runJourney } from '../traffic/visit.ts';
import type { DirectRequest, Isolation, Release, Shift, Traffic } from '../venue.ts';
import { CALM, Container } from './container.ts';
import { type Flow, firstHop } from './hop.ts';
import type { Dataset } from './stores/dataset.ts';
import type { World } from './world.ts';

const LOAD_BALANCER_TIMEOUT_MS = 5000;
const USER_ATTEMPTS = 3;
const TRACES_KEPT = 400;
const NOTABLE_TRACE_MS = 400;

/** The load balancer picks a zone for each request. */
function balancedZone(key: number): Zone {
  return ZONES[drawAt(key, 4) < 0.5 ? 0 : 1];
}

/** The load balancer and what comes through it: users, probes and single requests. */
export class EmbeddedTraffic implements Traffic {
  readonly journeys$ = new Subject<JourneyTally>();
  readonly #world: World;
  readonly #seed: number;
  readonly #data: Dataset;
  readonly #traces = { ordinary: new Ring<Trace>(TRACES_KEPT), notable: new Ring<Trace>(TRACES_KEPT) };
  #knownGood: ReadonlyMap<string, Release> = new Map();
  #tally = { total: 0, failed: 0, slow: 0, calls: 0 };
  #nextArrival: Timer | undefined;
  #directRequests = 0;

  constructor(world: World, seed: number, data: Dataset) {
    this.#world = world;
    this.#seed = seed;
    this.#data = data;
  }

  start(knownGood: ReadonlyMap<string, Release>): void {
    const { clock, application } = this.#world;
    const stream = arrivals(application, this.#seed);
    const awaitNext = (): void => {
      const arrival = stream.next().value;
      this.#nextArrival = clock.after(Math.max(0, arrival.atMs - clock.now()), () => {
        awaitNext();
        clock.spawn(() => this.#visit(arrival));
      });
    };
    this.#knownGood = knownGood;
    awaitNext();
  }

  stop(): void {
    this.#nextArrival?.cancel();
  }

  sample(): void {
    this.journeys$.next({ fromMs: this.#world.clock.now() - SAMPLE_MS, ...this.#tally });
    this.#tally = { total: 0, failed: 0, slow: 0, calls: 0 };
  }

  traces(): Trace[] {
    const startOf = (trace: Trace): number => trace.spans[0]?.startMs ?? 0;
    return [...this.#traces.ordinary.toArray(), ...this.#traces.notable.toArray()].sort(
      (a, b) => startOf(a) - startOf(b),
    );
  }

  async shift(shift: Shift): Promise<void> {
    this.#world.mesh.shifts = [...(await this.shifts()).filter(({ service }) => service !== shift.service), shift];
  }

  async shifts(): Promise<Shift[]> {
    return this.#world.mesh.shifts.filter(({ untilMs }) => untilMs > this.#world.clock.now());
  }

  async send({ service, zone, route, input }: DirectRequest): Promise<Answer & { durationMs: number }> {
    const key = deriveKey(keyOf(this.#seed, 'direct requests'), this.#directRequests++);
    const startMs = this.#world.clock.now();
    const flow = { data: this.#data, probe: undefined, calls: 0 };
    const answer = await this.#enter(flow, key, zone, service, route, JSON.stringify(input));
    return { ...answer, durationMs: this.#world.clock.now() - startMs };
  }

  async isolate(target: string): Promise<Isolation> {
    const { clock, application } = this.#world;
    const standIns = new Map<string, Container>();
    for (const [service, release] of this.#knownGood) {
      // A stand-in serves every zone and any number of journeys at once, so it has no queues to wait in.
      const settings = { ...release.settings[ZONES[0]], 'server.workers': 1000, 'db.poolSize': 1000 };
      const housing = { conditions: CALM, log: () => undefined, failed: () => undefined };
      const container = new Container(this.#world, service, settings, housing);
      await container.start(release.source);
      standIns.set(service, container);
    }
    const probe = { target, standIn: (service: string) => must(standIns.get(service), 'stand-in') };
    return {
      runJourney: (name, zone, journeyKey) => {
        const flow = { data: this.#data.fresh(), probe, calls: 0 };
        const journey = must(
          application.journeys.find((each) => each.name === name),
          `journey ${name}`,
        );
        return runJourney(journey, journeyKey, {
          clock,
          attempts: 1,
          send: (route, body, key) => this.#enter(flow, key, zone ?? balancedZone(key), application.entry, route, body),
          stored: async (table, key) => flow.data.table(table)?.get(key),
          checked: () => undefined,
        });
      },
      close: async () => standIns.forEach((container) => container.stop()),
    };
  }

  async #visit({ journey, key: journeyKey }: Arrival): Promise<void> {
    const { clock, application, metrics } = this.#world;
    const flow = { data: this.#data, probe: undefined, calls: 0 };
    // A check or a journey is counted where its last request went.
    let zone: Zone = ZONES[0];
    const { outcome } = await runJourney(journey, journeyKey, {
      clock,
      attempts: USER_ATTEMPTS,
      send: (route, body, key) => {
        zone = balancedZone(key);
        return this.#enter(flow, key, zone, application.entry, route, body);
      },
      stored: async (table, key) => this.#data.table(table)?.get(key),
      checked: (owner, right) => {
        metrics.of(owner)[zone].add(COLUMN.checks);
        if (!right) metrics.of(owner)[zone].add(COLUMN.wrong_answers);
      },
    });
    const series = metrics.of(application.entry)[zone];
    series.add(COLUMN.journeys);
    this.#tally.total++;
    this.#tally.calls += flow.calls;
    if (outcome === 'ok') return;
    series.add(outcome === 'failed' ? COLUMN.journeys_failed : COLUMN.journeys_slow);
    this.#tally[outcome]++;
  }

  #enter(flow: Flow, key: number, zone: Zone, service: string, route: string, body: string): Promise<Answer> {
    const trace: Trace | undefined = flow.probe
      ? undefined
      : { id: (key >>> 0).toString(16).padStart(8, '0'), spans: [] };
    return new Promise((resolve) => {
      this.#world.mesh.send(
        firstHop(flow, key, zone, trace),
        service,
        route,
        body,
        LOAD_BALANCER_TIMEOUT_MS,
        (status, answer) => {
          const notable = trace?.spans.some((span) => span.status >= 500 || span.durationMs > NOTABLE_TRACE_MS);
          if (trace) this.#traces[notable ? 'notable' : 'ordinary'].push(trace);
          resolve({ status, body: answer });
        },
      );
    });
  }
}
