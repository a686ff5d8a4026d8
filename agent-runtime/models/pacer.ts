import { MINUTE } from '../../common/duration.ts';
import type { Pacing } from '../settings.ts';

const LONGEST_BACK_OFF_MS = MINUTE;
/** A server that asks for more is tried again after this long all the same. */
const LONGEST_RETRY_AFTER_MS = 15 * MINUTE;

/** Decides when the next request may go. Times are milliseconds on any steady clock. */
export class Pacer {
  readonly #pacing: Pacing;
  #startsMs: number[] = [];
  #notBeforeMs = -Infinity;
  #failures = 0;

  constructor(pacing: Pacing) {
    this.#pacing = pacing;
  }

  waitMs(nowMs: number): number {
    const { minIntervalMs, requestsPerMinute } = this.#pacing;
    const afterLastMs = (this.#startsMs.at(-1) ?? -Infinity) + minIntervalMs;
    const roomMs = (requestsPerMinute ? (this.#startsMs.at(-requestsPerMinute) ?? -Infinity) : -Infinity) + MINUTE;
    return Math.max(nowMs, this.#notBeforeMs, afterLastMs, roomMs) - nowMs;
  }

  started(nowMs: number): void {
    this.#startsMs = [...this.#startsMs.filter((atMs) => atMs > nowMs - MINUTE), nowMs];
  }

  succeeded(): void {
    this.#failures = 0;
  }

  failed(nowMs: number, retryAfterMs: number): void {
    const { backOffMs, coolDownMs, coolDownAfter } = this.#pacing;
    const doubledMs = Math.min(backOffMs * 2 ** this.#failures++, Math.max(backOffMs, LONGEST_BACK_OFF_MS));
    const coolingMs = this.#failures % coolDownAfter === 0 ? coolDownMs : 0;
    this.#notBeforeMs = nowMs + Math.max(doubledMs, coolingMs, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
  }
}
