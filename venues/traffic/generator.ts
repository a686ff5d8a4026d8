import { Subject } from 'rxjs';
import type { Timer } from '../../common/clock.ts';
import { must } from '../../common/errors.ts';
import { deriveKey, drawAt, keyOf, Random } from '../../common/random.ts';
import { journeySeries, ZONES, type Zone } from '../application.ts';
import type { RuntimeDeps } from '../runtime/deps.ts';
import { type Flow, firstHop, type ProbeMark } from '../runtime/hop.ts';
import type { Mesh } from '../runtime/mesh.ts';
import { FailureLog } from '../telemetry/failure-log.ts';
import { COLUMN } from '../telemetry/metric-names.ts';
import { SAMPLE_MS } from '../telemetry/metrics.ts';
import type { Trace } from '../telemetry/records.ts';
import type { ClientDisruption, DirectRequest, ProbeJourney, Shift, Traffic } from '../venue.ts';
import { type Arrival, arrive } from './arrivals.ts';
import { startClients } from './clients.ts';
import type { JourneyTally, TimedResult } from './results.ts';
import { type Answer, type Delivered, runJourney } from './visit.ts';

const LOAD_BALANCER_TIMEOUT_MS = 5000;
const USER_ATTEMPTS = 3;

export interface TrafficDeps extends RuntimeDeps {
  readonly mesh: Mesh;
  /** Reads a row of the flow's data, past every service. */
  stored(flow: Flow, table: string, key: string): Promise<string | undefined>;
  traced(trace: Trace): void;
  probePassed(probe: ProbeMark): void;
}

/** The load balancer picks a zone for each request. */
function balancedZone(key: number): Zone {
  return ZONES[drawAt(key, 4) < 0.5 ? 0 : 1];
}

/** Generates all traffic through the load balancer: users' journeys, probes and single requests. */
export class TrafficGenerator implements Traffic {
  readonly journeys$ = new Subject<JourneyTally>();
  readonly failures = new FailureLog();
  readonly #world: TrafficDeps;
  readonly #seed: number;
  #tally = { total: 0, failed: 0, slow: 0, calls: 0 };
  #nextArrival: Timer | undefined;
  #directRequests = 0;
  #probeJourneys = 0;

  constructor(world: TrafficDeps, seed: number) {
    this.#world = world;
    this.#seed = seed;
  }

  start(): void {
    const { clock, application } = this.#world;
    this.#nextArrival = arrive(clock, application, this.#seed, (arrival) => this.#visit(arrival));
  }

  stop(): void {
    this.#nextArrival?.cancel();
  }

  /** Closes the 10 s sample that ends at `toMs`. */
  sample(toMs: number): void {
    const { application, metrics } = this.#world;
    for (const { name, plannedRps } of application.services) {
      for (const zone of ZONES) metrics.of(name)[zone].raise('planned_rps', plannedRps);
    }
    this.journeys$.next({ fromMs: toMs - SAMPLE_MS, ...this.#tally });
    this.#tally = { total: 0, failed: 0, slow: 0, calls: 0 };
  }

  async shift(shift: Shift): Promise<void> {
    this.#world.mesh.shifts = [...(await this.shifts()).filter(({ service }) => service !== shift.service), shift];
  }

  async shifts(): Promise<Shift[]> {
    return this.#world.mesh.shifts.filter(({ untilMs }) => untilMs > this.#world.clock.now());
  }

  async send(
    { service, zone, route, input }: DirectRequest,
    timeoutMs?: number,
  ): Promise<Answer & { durationMs: number; traceId: string | undefined }> {
    const key = deriveKey(keyOf(this.#seed, 'direct requests'), this.#directRequests++);
    const startMs = this.#world.clock.now();
    const flow = { probe: undefined, calls: 0 };
    const { status, body, trace } = await this.#enter(
      flow,
      key,
      zone,
      service,
      route,
      JSON.stringify(input),
      timeoutMs,
    );
    return { status, body, traceId: trace?.id, durationMs: this.#world.clock.now() - startMs };
  }

  /** Adds clients that are not users. The returned function removes them. */
  addClients(clients: ClientDisruption): () => void {
    const random = Random.stream(this.#seed, `clients of ${clients.service}`);
    return startClients(this.#world.clock, random, clients, (request, timeoutMs) => this.send(request, timeoutMs));
  }

  probe(journey: ProbeJourney): Promise<TimedResult> {
    const { target, alsoLive, usersDataFor, usersDataIn, keepsWrites, followsZoneShift, skipsQueues } = journey;
    return this.#travel(journey, {
      target,
      alsoLive,
      usersDataFor,
      usersDataIn,
      keepsWrites,
      followsZoneShift,
      skipsQueues,
    });
  }

  /** Sends a probe's journey with nothing live, and with a zone's reference pod in place of the service `reference`. */
  control(journey: ProbeJourney, reference: string): Promise<TimedResult> {
    return this.#travel(journey, { target: undefined, reference });
  }

  async #travel(
    { journey: name, zone, key: journeyKey }: ProbeJourney,
    mark: Omit<ProbeMark, 'journey'>,
  ): Promise<TimedResult> {
    const { clock, application } = this.#world;
    const flow = { probe: { journey: ++this.#probeJourneys, ...mark }, calls: 0 };
    const journey = application.journeys.find((each) => each.name === name);
    const { result } = await runJourney(must(journey, `journey ${name}`), journeyKey, {
      clock,
      attempts: 1,
      send: (route, body, key) => this.#enter(flow, key, zone ?? balancedZone(key), application.entry, route, body),
      stored: (table, key) => this.#world.stored(flow, table, key),
    });
    if (result.outcome === 'ok') this.#world.probePassed(flow.probe);
    return result;
  }

  async #visit({ journey, key: journeyKey }: Arrival): Promise<void> {
    const { clock, application, metrics } = this.#world;
    const flow = { probe: undefined, calls: 0 };
    const record = await runJourney(journey, journeyKey, {
      clock,
      attempts: USER_ATTEMPTS,
      send: (route, body, key) => this.#enter(flow, key, balancedZone(key), application.entry, route, body),
      stored: (table, key) => this.#world.stored(flow, table, key),
    });
    const {
      result: { outcome },
      exchanges,
      problems,
      checks,
    } = record;
    const wrong = problems.filter(({ kind }) => kind === 'wrong');
    // A journey is counted in the zone where it first went wrong, or else where its last request went.
    const zone = exchanges.at((wrong[0] ?? problems[0])?.exchange ?? -1)?.answer.zone ?? ZONES[0];
    for (const name of [application.entry, journeySeries(application.entry, journey.name)]) {
      const series = metrics.of(name)[zone];
      series.add(COLUMN.journeys);
      series.add(COLUMN.checks, checks);
      series.add(COLUMN.wrong_answers, wrong.length);
      if (wrong.length > 0) series.add(COLUMN.journeys_wrong);
      if (outcome !== 'ok') series.add(outcome === 'failed' ? COLUMN.journeys_failed : COLUMN.journeys_slow);
    }
    this.#tally.total++;
    this.#tally.calls += flow.calls;
    if (outcome === 'ok') return;
    this.#tally[outcome]++;
    this.failures.add(journey.name, record, clock.now());
  }

  #enter(
    flow: Flow,
    key: number,
    zone: Zone,
    service: string,
    route: string,
    body: string,
    timeoutMs = LOAD_BALANCER_TIMEOUT_MS,
  ): Promise<Delivered> {
    const trace: Trace | undefined = flow.probe
      ? undefined
      : { id: (key >>> 0).toString(16).padStart(8, '0'), spans: [] };
    return new Promise((resolve) => {
      const receive = (status: number, answer: string): void => {
        if (trace) this.#world.traced(trace);
        resolve({ status, body: answer, zone, trace });
      };
      this.#world.mesh.send(firstHop(flow, key, zone, trace), service, route, body, timeoutMs, { receive });
    });
  }
}
