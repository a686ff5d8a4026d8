import { isDeepStrictEqual } from 'node:util';
import { obtain, unique } from '../../common/collections.ts';
import { SECOND } from '../../common/duration.ts';
import type { Problem, VisitRecord } from '../traffic/visit.ts';
import type { FailedJourney, Trace } from './records.ts';

const FAILURES_KEPT = 300;
/** Journeys that went wrong in the same way are sampled, so that a common failure does not push out a rare one. */
const ALIKE = { kept: 3, apartMs: 10 * SECOND };
const MAX_PROBLEMS = 8;
const MAX_VALUE_CHARS = 400;
const MAX_ANSWER_CHARS = 1500;

interface Entry {
  atMs: number;
  journey: string;
  record: VisitRecord;
  /** The same for journeys that went wrong in the same way. */
  signature: string;
}

/** Examples of user journeys that failed or were slow, with their traces. */
export class FailureLog {
  readonly #entries: Entry[] = [];
  /** The same entries, oldest first. In an outage every journey is looked up here. */
  readonly #bySignature = new Map<string, Entry[]>();

  add(journey: string, record: VisitRecord, atMs: number): void {
    const signature = [journey, ...unique(record.problems.map(({ what }) => what))].join();
    const alike = obtain(this.#bySignature, signature, () => []);
    if (alike.some((entry) => atMs - entry.atMs < ALIKE.apartMs)) return;
    const entry = { atMs, journey, record, signature };
    alike.push(entry);
    this.#entries.push(entry);
    const dropped = alike.at(-ALIKE.kept - 1) ?? this.#entries.at(-FAILURES_KEPT - 1);
    if (dropped) this.#drop(dropped);
  }

  /** Oldest first. */
  list(): FailedJourney[] {
    return this.#entries.map(({ atMs, journey, record }) => ({
      atMs,
      journey,
      problems: record.problems.slice(0, MAX_PROBLEMS).map(describe),
      requests: record.exchanges.map(({ route, input, answer: { zone, status, body, trace }, durationMs }) => ({
        route,
        input,
        zone,
        status,
        answer: cut(body, MAX_ANSWER_CHARS),
        durationMs,
        traceId: trace?.id,
      })),
    }));
  }

  traces(): Trace[] {
    return this.#entries.flatMap(({ record }) => record.exchanges.flatMap(({ answer }) => answer.trace ?? []));
  }

  /** The entry must be the oldest of its signature. */
  #drop(entry: Entry): void {
    this.#entries.splice(this.#entries.indexOf(entry), 1);
    const alike = this.#bySignature.get(entry.signature);
    alike?.shift();
    if (alike?.length === 0) this.#bySignature.delete(entry.signature);
  }
}

function describe({ kind, exchange, what, ...values }: Problem): FailedJourney['problems'][number] {
  const { path, expected, found } = narrowed(values.expected, values.found, []);
  return {
    kind,
    request: exchange,
    what,
    ...(path.length > 0 && { at: path.join('.') }),
    ...((expected !== undefined || path.length > 0) && { expected: cut(jsonOf(expected), MAX_VALUE_CHARS) }),
    found: cut(jsonOf(found), MAX_VALUE_CHARS),
  };
}

/** Descends to the first part in which two values differ, until both are short enough to be shown whole. */
function narrowed(
  expected: unknown,
  found: unknown,
  path: string[],
): { path: string[]; expected: unknown; found: unknown } {
  const isLong = [expected, found].some((value) => jsonOf(value).length > MAX_VALUE_CHARS);
  if (!isLong || !hasParts(expected) || !hasParts(found)) return { path, expected, found };
  const key = Object.keys({ ...expected, ...found }).find((each) => !isDeepStrictEqual(expected[each], found[each]));
  return key === undefined ? { path, expected, found } : narrowed(expected[key], found[key], [...path, key]);
}

function hasParts(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function jsonOf(value: unknown): string {
  return value === undefined ? 'nothing' : JSON.stringify(value);
}

function cut(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars).toWellFormed()} [cut]`;
}
