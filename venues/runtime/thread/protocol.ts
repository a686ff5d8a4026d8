import type { MessagePort } from 'node:worker_threads';

/**
 * How a run talks to the thread that holds its isolates. It posts a request, raises `ASKED`, and blocks until `ANSWERED` has
 * caught up. The thread has then posted the answer, unless the request was killed.
 */
export interface Channel {
  port: MessagePort;
  signals: Int32Array;
}

/** The indexes of the signals. The first two count requests. */
export const ASKED = 0;
export const ANSWERED = 1;
/** The time limit of the latest request. It is 0 for an `OpenRequest`, which runs none of the guest's code. */
export const LIMIT_MS = 2;

/** Its answer is null, or the message of an error. */
export interface OpenRequest {
  id: number;
  program: string;
  /** The isolates that have been closed since the last such request. */
  closed: number[];
}

/** Its answer is an `Outcome`. */
export type EnterRequest = [id: number, command: string];
