import type { Clock } from '../../common/clock.ts';
import type { Conditions } from '../runtime/conditions.ts';
import type { Processor } from '../runtime/container-deps.ts';

/**
 * A container's CPU: one queue of work, served at the speed that its limit and the other processes in the pod allow.
 */
export class Cpu implements Processor {
  readonly #clock: Clock;
  readonly #limitMillis: number;
  readonly #pod: Readonly<Conditions>;
  #busyUntilMs = 0;
  #usedMs = 0;

  constructor(clock: Clock, limitMillis: number, pod: Readonly<Conditions>) {
    this.#clock = clock;
    this.#limitMillis = limitMillis;
    this.#pod = pod;
  }

  run<T>(workMs: number, counted: boolean, alsoMs: number, done: (argument: T) => void, argument: T): void {
    const nowMs = this.#clock.now();
    const hogShare = this.#pod.hogCpuShare;
    // Below the limit, other processes get all that they want. Above it, the scheduler splits the limit among all
    // threads.
    const share = Math.max(1 - hogShare, 1 / (1 + 4 * hogShare));
    const doneMs = Math.max(nowMs, this.#busyUntilMs) + (workMs * 1000) / (this.#limitMillis * share);
    if (counted) {
      this.#busyUntilMs = doneMs;
      this.#usedMs += workMs;
    }
    this.#clock.after(alsoMs + (doneMs - nowMs), done, argument);
  }

  get backlogMs(): number {
    return Math.max(0, this.#busyUntilMs - this.#clock.now());
  }

  /** The share of the limit that was asked for since the last call, `overMs` ago. */
  takeUtilization(overMs: number): number {
    const utilization = (this.#usedMs * 1000) / (this.#limitMillis * overMs);
    this.#usedMs = 0;
    return utilization;
  }
}
