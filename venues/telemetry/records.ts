import type { Zone } from '../application.ts';
import type { LogLevel } from '../runtime/protocol.ts';

/** How many log lines are kept for each container. */
export const LOG_LINES = 400;
/** For each service and zone, the logs of this many replaced pods are kept. */
export const REPLACED_PODS_KEPT = 6;
export const EVENTS_KEPT = 2000;

export interface LogLine {
  atMs: number;
  pod: string;
  level: LogLevel;
  message: string;
  traceId?: string;
}

/** A pod that has been told to stop for good, as by a rollout, a scale-down or an eviction. */
export interface ReplacedPod {
  name: string;
  zone: Zone;
  revision: string;
  replacedMs: number;
  /** Its last `LOG_LINES` lines, oldest first, including those of a container that crashed. */
  lines: LogLine[];
}

export interface Span {
  /** The index of the span that made this call, or -1 for the first. */
  parent: number;
  /** A service or a store. */
  target: string;
  zone: Zone;
  operation: string;
  startMs: number;
  durationMs: number;
  /** 0 while the call is still open. */
  status: number;
  error: string | undefined;
}

export interface Trace {
  id: string;
  spans: Span[];
}

/** A user journey that failed or was slow, as its user saw it. Nothing in it says which service is to blame. */
export interface FailedJourney {
  atMs: number;
  journey: string;
  problems: {
    kind: 'error' | 'wrong' | 'slow';
    /** The index of the latest request when the user noticed it. */
    request: number;
    /** What the user expected, in words. */
    what: string;
    /** In a long value, the path of the first part that differs. `expected` and `found` are then that part. */
    at?: string;
    /** JSON, cut short if it is long. */
    expected?: string;
    found: string;
  }[];
  /** All went to the entry service. `input` is JSON. */
  requests: {
    route: string;
    input: string;
    zone: Zone;
    status: number;
    answer: string;
    durationMs: number;
    traceId: string | undefined;
  }[];
}

/** What `kubectl get events` would show. */
export interface ClusterEvent {
  atMs: number;
  type: 'Normal' | 'Warning';
  reason: string;
  service: string;
  /** Such as `pod/cart-zone-a-5d9f7-x2k4q`. */
  object: string;
  message: string;
}
