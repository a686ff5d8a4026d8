import type { Clock } from '../../common/clock.ts';
import { deriveKey } from '../../common/random.ts';
import type { Zone } from '../application.ts';
import type { Span, Trace } from '../telemetry/records.ts';

const MAX_SPANS_PER_TRACE = 120;

/** What all the requests of one journey share. It travels in the runtime, where service code cannot see it. */
export interface Flow {
  readonly probe: ProbeMark | undefined;
  /** Calls between services so far. */
  calls: number;
}

/** One of a service's tables, or the keys of its cache that start with a prefix. */
export type DataScope = { table: string } | { cachePrefix: string };

export interface ProbeMark {
  readonly target: string | undefined;
  readonly alsoLive?: string | undefined;
  readonly usersDataFor?: string | undefined;
  readonly usersDataIn?: DataScope | undefined;
  readonly keepsWrites?: boolean | undefined;
  readonly followsZoneShift?: boolean | undefined;
  readonly skipsQueues?: boolean | undefined;
  /** In a control journey on a cluster: the service whose requests go to a reference pod. */
  readonly reference?: string | undefined;
  /** Each of a probe's journeys has a number, and data of its own. */
  readonly journey: number;
}

/** One request's place in its journey. */
export interface Hop {
  readonly flow: Flow;
  /** Derived from the seed, the journey and the call path. It decides every draw that the request makes. */
  readonly key: number;
  readonly zone: Zone;
  readonly depth: number;
  readonly trace: Trace | undefined;
  readonly span: number;
}

/**
 * Gets the answer to an operation or a request. Each layer of a request's path is one such object, since closures there
 * would cost more than the layers' own work.
 */
export interface Receiver {
  receive(status: number, body: string): void;
}

export function answerAfter(clock: Clock, delayMs: number, receiver: Receiver, status: number, body: string): void {
  clock.after(delayMs, () => receiver.receive(status, body));
}

export function firstHop(flow: Flow, key: number, zone: Zone, trace?: Trace): Hop {
  return { flow, key, zone, depth: 0, trace, span: -1 };
}

export function nextHop(hop: Hop, step: number, zone: Zone, span: number): Hop {
  return { flow: hop.flow, key: deriveKey(hop.key, step), zone, depth: hop.depth + 1, trace: hop.trace, span };
}

/** Whether this flow reaches the real target and not its stand-in. A probe reaches only what it judges. */
export function isLive({ probe }: Flow, target: string): boolean {
  return probe === undefined || probe.target === target || probe.alsoLive === target;
}

/** Adds a span under the hop's own, unless the request is untraced or its trace is full. */
export function openSpan(hop: Hop, target: string, zone: Zone, operation: string, startMs: number): Span | undefined {
  if (!hop.trace || hop.trace.spans.length >= MAX_SPANS_PER_TRACE) return undefined;
  const span = { parent: hop.span, target, zone, operation, startMs, durationMs: 0, status: 0, error: undefined };
  hop.trace.spans.push(span);
  return span;
}

export function closeSpan(span: Span | undefined, nowMs: number, status: number, body: string): void {
  if (!span) return;
  span.durationMs = nowMs - span.startMs;
  span.status = status;
  if (status !== 200) span.error = body;
}
