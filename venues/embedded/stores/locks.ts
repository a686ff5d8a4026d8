import type { Clock, Timer } from '../../../common/clock.ts';

interface Lock {
  holder: object;
  waiters: Map<() => void, Timer>;
  onRelease?: () => void;
}

/** Exclusive locks by name. */
export class Locks {
  readonly #clock: Clock;
  readonly #locks = new Map<string, Lock>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  heldAgainst(name: string, asker: object | undefined): boolean {
    const lock = this.#locks.get(name);
    return lock !== undefined && lock.holder !== asker;
  }

  waiting(name: string): number {
    return this.#locks.get(name)?.waiters.size ?? 0;
  }

  take(name: string, holder: object): void {
    if (!this.#locks.has(name)) this.#locks.set(name, { holder, waiters: new Map() });
  }

  /** Calls `retry` when the lock is released or after `timeoutMs`, whichever is first. */
  wait(name: string, timeoutMs: number, retry: () => void): void {
    const waiters = this.#locks.get(name)?.waiters;
    const timer = this.#clock.after(timeoutMs, () => {
      waiters?.delete(retry);
      retry();
    });
    waiters?.set(retry, timer);
  }

  /** If the lock is held, calls `action` as it is released, before any waiter has its turn. */
  onRelease(name: string, action: () => void): void {
    const lock = this.#locks.get(name);
    if (lock) lock.onRelease = action;
  }

  releaseAll(holder: object): void {
    for (const [name, lock] of this.#locks) {
      if (lock.holder !== holder) continue;
      this.#locks.delete(name);
      lock.onRelease?.();
      for (const [retry, timer] of lock.waiters) {
        timer.cancel();
        this.#clock.after(0, retry);
      }
    }
  }
}
