import type { Clock, Timer } from './clock.ts';

/** A clock in real time, for a venue that cannot be paused. A timer may fire late, but never early. */
export class WallClock implements Clock {
  readonly #timers = new Set<Timer>();
  #zeroMs = performance.now();
  #stopped = false;
  #fail: (error: unknown) => void;

  /** `fail` gets the errors of timers and tasks, except while `run` is under way. */
  constructor(fail: (error: unknown) => void) {
    this.#fail = fail;
  }

  /** Starts from `fromMs`, and runs until `main` settles or a task fails. Timers that are still pending then never fire. */
  run<T>(main: () => Promise<T>, fromMs = 0): Promise<T> {
    this.#zeroMs = performance.now() - fromMs;
    return new Promise<T>((resolve, reject) => {
      this.#fail = reject;
      main().then(resolve, reject);
    }).finally(() => this.stop());
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#timers) timer.cancel();
  }

  /** The date, in milliseconds, at which this clock read zero. Setting it lets processes share one time. */
  get zeroDateMs(): number {
    return performance.timeOrigin + this.#zeroMs;
  }

  set zeroDateMs(dateMs: number) {
    this.#zeroMs = dateMs - performance.timeOrigin;
  }

  now(): number {
    return performance.now() - this.#zeroMs;
  }

  after<T>(delayMs: number, action: (argument: T) => void, argument?: T): Timer {
    const dueMs = performance.now() + delayMs;
    let timeout: NodeJS.Timeout | undefined;
    const timer = {
      cancel: (): void => {
        clearTimeout(timeout);
        this.#timers.delete(timer);
      },
    };
    const check = (): void => {
      if (!this.#timers.has(timer)) return;
      const leftMs = dueMs - performance.now();
      if (leftMs > 0) {
        timeout = setTimeout(check, Math.ceil(leftMs));
        return;
      }
      this.#timers.delete(timer);
      try {
        action(argument as T);
      } catch (error) {
        this.#fail(error);
      }
    };
    if (this.#stopped) return timer;
    this.#timers.add(timer);
    if (delayMs > 0) timeout = setTimeout(check, Math.ceil(delayMs));
    else setImmediate(check);
    return timer;
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise<void>((resolve) => this.after(delayMs, resolve));
  }

  lastAt(atMs: number): Promise<void> {
    return this.sleep(atMs - this.now());
  }

  outside<T>(work: () => Promise<T>): Promise<T> {
    return work();
  }

  spawn(task: () => Promise<unknown>): void {
    task().catch((error: unknown) => this.#fail(error));
  }
}
