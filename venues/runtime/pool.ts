import type { Clock, Timer } from '../../common/clock.ts';

interface Waiter {
  take(): void;
  timer: Timer;
}

/** A fixed number of slots, such as workers or connections, with a queue of those who wait for one. */
export class Pool {
  readonly #clock: Clock;
  readonly #size: number;
  readonly #waiters = new Set<Waiter>();
  #inUse = 0;

  constructor(clock: Clock, size: number) {
    this.#clock = clock;
    this.#size = size;
  }

  get utilization(): number {
    return this.#size === 0 ? 0 : Math.min(1, this.#inUse / this.#size);
  }

  /** Takes a slot, if one is free. With `evenIfFull`, the pool has one more until the next is released. */
  tryAcquire(evenIfFull = false): boolean {
    const free = evenIfFull || this.#inUse < this.#size;
    if (free) this.#inUse++;
    return free;
  }

  /** Queues for the next slot that is released. */
  wait(timeoutMs: number, take: () => void, timedOut: () => void): void {
    const waiter: Waiter = {
      take,
      timer: this.#clock.after(timeoutMs, () => {
        this.#waiters.delete(waiter);
        timedOut();
      }),
    };
    this.#waiters.add(waiter);
  }

  release(): void {
    if (this.#waiters.size === 0 || this.#inUse > this.#size) {
      this.#inUse--;
      return;
    }
    const next = this.#waiters.values().next().value as Waiter;
    this.#waiters.delete(next);
    next.timer.cancel();
    next.take();
  }
}
