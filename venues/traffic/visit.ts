import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '../../common/clock.ts';
import { messageOf } from '../../common/errors.ts';
import { deriveKey, Random } from '../../common/random.ts';
import type { Journey, Visit, Zone } from '../application.ts';
import type { Trace } from '../telemetry/records.ts';
import type { JourneyResult, TimedResult } from './results.ts';

const DEFAULT_SLOW_MS = 400;
const RETRY_AFTER_MS = 500;
/** With known-good settings, no request or wait for a worker or a connection is given up sooner. */
const SHORTEST_TIMEOUT_MS = 1000;

export interface Answer {
  status: number;
  body: string;
}

/** An answer, with where its request entered. A probe's has no trace. */
export interface Delivered extends Answer {
  zone: Zone;
  trace: Trace | undefined;
}

export interface Exchange {
  route: string;
  input: string;
  answer: Delivered;
  durationMs: number;
}

/** Something that was not as the user expected. */
export interface Problem {
  kind: 'error' | 'wrong' | 'slow';
  /** The index of the latest exchange when it was noticed. */
  exchange: number;
  what: string;
  expected: unknown;
  found: unknown;
}

/** All that the user saw of one journey. */
export interface VisitRecord {
  result: TimedResult;
  exchanges: readonly Exchange[];
  problems: readonly Problem[];
  checks: number;
}

/** How a venue carries one journey. */
export interface Transport {
  clock: Clock;
  /** How many attempts a failing step gets. Users retry, and a probe does not. */
  attempts: number;
  /** `key` decides the request's draws. */
  send(route: string, body: string, key: number): Promise<Delivered>;
  stored(table: string, key: string): Promise<string | undefined>;
}

/** Thrown to end a journey whose result is already known. */
const GIVE_UP = new Error('the user gave up');

export async function runJourney(journey: Journey, key: number, transport: Transport): Promise<VisitRecord> {
  const visit = new CheckedVisit(key, transport);
  try {
    await journey.run(visit);
  } catch (error) {
    if (error !== GIVE_UP) visit.cannotUse(messageOf(error));
  }
  const { result, slowness, failedPromptly, exchanges, problems, checks } = visit;
  // V8 is slow to add fields after a spread.
  return { result: { slowness, failedPromptly, ...result }, exchanges, problems, checks };
}

class CheckedVisit implements Visit {
  readonly random: Random;
  result: JourneyResult = { outcome: 'ok' };
  slowness = 0;
  failedPromptly = false;
  checks = 0;
  readonly exchanges: Exchange[] = [];
  readonly problems: Problem[] = [];
  readonly #key: number;
  readonly #transport: Transport;
  #steps = 0;
  /** What follows may depend on how fast the machines are. */
  #hasWaited = false;

  constructor(key: number, transport: Transport) {
    this.random = new Random(key);
    this.#key = key;
    this.#transport = transport;
  }

  async request<T>(route: string, input: object, slowAfterMs = DEFAULT_SLOW_MS): Promise<T> {
    const { status, body } = await this.#step(route, input, slowAfterMs, 200);
    if (status !== 200) throw GIVE_UP;
    return JSON.parse(body) as T;
  }

  async expectRefusal(status: number, route: string, input: object, slowAfterMs = DEFAULT_SLOW_MS): Promise<void> {
    const answer = await this.#step(route, input, slowAfterMs, status);
    if (answer.status >= 500) return;
    this.checks++;
    if (answer.status !== status) this.#note('wrong', `${route} is refused`, status, answer.status);
  }

  check(what: string, actual: () => unknown, expected: unknown): boolean {
    let found: unknown;
    try {
      found = actual();
    } catch (error) {
      found = `an answer that could not be read: ${messageOf(error)}`;
    }
    this.checks++;
    if (isDeepStrictEqual(found, expected)) return true;
    this.#note('wrong', what, expected, found);
    this.#mark('failed', `expected that ${what}`);
    return false;
  }

  cannotUse(reason: string): void {
    this.checks++;
    this.#note('wrong', 'the answer can be used', undefined, reason);
    this.#mark('failed', `an answer could not be used: ${reason}`);
  }

  async stored<Row>(table: string, key: string): Promise<Row | undefined> {
    const json = await this.#transport.stored(table, key);
    return json === undefined ? undefined : (JSON.parse(json) as Row);
  }

  pause(ms: number): Promise<void> {
    this.#hasWaited = true;
    return this.#transport.clock.sleep(ms);
  }

  #note(kind: Problem['kind'], what: string, expected: unknown, found: unknown): void {
    this.problems.push({ kind, exchange: this.exchanges.length - 1, what, expected, found });
  }

  #mark(outcome: 'slow' | 'failed', detail: string): void {
    if (this.result.outcome === 'failed' || this.result.outcome === outcome) return;
    this.result = { outcome, detail };
    this.failedPromptly = outcome === 'failed' && !this.#hasWaited;
  }

  async #step(route: string, input: object, slowAfterMs: number, expected: number): Promise<Answer> {
    const { clock, attempts } = this.#transport;
    const stepKey = deriveKey(this.#key, this.#steps++);
    const body = JSON.stringify(input);
    for (let attempt = 1; ; attempt++) {
      const startMs = clock.now();
      const answer = await this.#transport.send(route, body, deriveKey(stepKey, attempt));
      const tookMs = clock.now() - startMs;
      this.slowness = Math.max(this.slowness, tookMs / slowAfterMs);
      this.#hasWaited ||= tookMs >= SHORTEST_TIMEOUT_MS;
      this.exchanges.push({ route, input: body, answer, durationMs: tookMs });
      if (answer.status !== expected) {
        if (expected === 200 || answer.status >= 500)
          this.#note('error', `${route} is answered`, expected, answer.status);
        this.#mark('failed', `${route} answered ${answer.status}: ${answer.body.slice(0, 120)}`);
      } else if (tookMs > slowAfterMs) {
        this.#note('slow', `${route} takes at most ${slowAfterMs} ms`, undefined, Math.round(tookMs));
        this.#mark('slow', `${route} took ${Math.round(tookMs)} ms`);
      }
      if (answer.status === expected || answer.status === 200 || attempt === attempts) return answer;
      await clock.sleep(RETRY_AFTER_MS);
    }
  }
}
