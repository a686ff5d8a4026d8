import type { Clock, Timer } from '../../common/clock.ts';
import { earlier, Scheduled, TimerHeap } from './timer-heap.ts';

/** How many timers fire before signals, messages and I/O get a turn. */
const TIMERS_PER_TURN = 5000;

const SOON_MS = 100;
const LONGEST_TIMEOUT_MS = 10_000;

const settled = Promise.resolve();

/**
 * A discrete-event clock. It fires one timer, lets every promise that follows from it settle, and only then fires the
 * next, so async code on it runs in one repeatable order. Idle time is skipped unless it is `paced`: then each timer
 * waits for its wall-clock time, and the order stays the same.
 */
export class EventClock implements Clock {
  readonly paced: boolean;
  /** Most timers are due at once, and most others are timeouts. Kept apart from the schedule, they pass through small heaps. */
  readonly #soon = new TimerHeap();
  readonly #timeouts = new TimerHeap();
  readonly #later = new TimerHeap();
  #nowMs = 0;
  #rank = 0;
  #fired = 0;
  #outsideWork = 0;
  #lastOutsideWork: Promise<unknown> = settled;
  readonly #pacedFromMs: number;
  #wallStartMs: number | undefined;
  #wakeUp: NodeJS.Timeout | undefined;
  #idle = false;
  #fail: ((error: unknown) => void) | undefined;

  /** Up to `pacedFromMs`, even a paced clock skips idle time. */
  constructor(options: { paced?: boolean; pacedFromMs?: number | undefined } = {}) {
    this.#pacedFromMs = options.pacedFromMs ?? 0;
    this.paced = options.paced ?? false;
  }

  /** Drives the clock until `main` settles. Timers that are still pending then never fire. */
  run<T>(main: () => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#fail = reject;
      this.after(0, () => void main().then(resolve, reject));
      setImmediate(this.#step);
    }).finally(() => {
      this.#fail = undefined;
      clearTimeout(this.#wakeUp);
    });
  }

  now(): number {
    return this.#nowMs;
  }

  /** On a paced clock, where the wall clock has got to. Timers may lag behind it. */
  wallNow(): number {
    return this.#wallStartMs === undefined ? this.#nowMs : performance.now() - this.#wallStartMs;
  }

  after<T>(delayMs: number, action: (argument: T) => void, argument?: T): Timer {
    const fire = action as Scheduled['action'];
    return this.#schedule(new Scheduled(this.#nowMs + delayMs, false, this.#rank++, fire, argument));
  }

  sleep(delayMs: number): Promise<void> {
    return new Promise<void>((resolve) => this.after(delayMs, resolve));
  }

  lastAt(atMs: number): Promise<void> {
    return new Promise((resolve) =>
      this.#schedule(new Scheduled(Math.max(atMs, this.#nowMs), true, this.#rank++, () => resolve())),
    );
  }

  outside<T>(work: () => Promise<T>): Promise<T> {
    // Such work runs one piece at a time and takes its rank now, so how long it happens to take changes nothing.
    const rank = this.#rank++;
    this.#outsideWork++;
    const result = this.#lastOutsideWork.then(work, work);
    this.#lastOutsideWork = result;
    return new Promise((resolve) => {
      const resume = (): void => {
        this.#outsideWork--;
        this.#schedule(new Scheduled(this.#nowMs, false, rank, () => resolve(result)));
      };
      result.then(resume, resume);
    });
  }

  spawn(task: () => Promise<unknown>): void {
    task().catch((error: unknown) => this.#fail?.(error));
  }

  #schedule(timer: Scheduled): Timer {
    if (this.#idle) {
      this.#idle = false;
      clearTimeout(this.#wakeUp);
      setImmediate(this.#step);
    }
    const delayMs = timer.atMs - this.#nowMs;
    (delayMs < SOON_MS ? this.#soon : delayMs < LONGEST_TIMEOUT_MS ? this.#timeouts : this.#later).add(timer);
    return timer;
  }

  #next(): Scheduled | undefined {
    return earlier(earlier(this.#soon.peek(), this.#timeouts.peek()), this.#later.peek());
  }

  readonly #step = (): void => {
    if (!this.#fail) return;
    const timer = this.#outsideWork > 0 ? undefined : this.#next();
    if (timer && this.paced && timer.atMs > this.#pacedFromMs)
      this.#wallStartMs ??= performance.now() - this.#pacedFromMs;
    const waitMs = timer && this.#wallStartMs !== undefined ? timer.atMs - this.wallNow() : 0;
    this.#idle = !timer || waitMs > 0;
    if (waitMs > 0) this.#wakeUp = setTimeout(this.#step, waitMs);
    if (!timer || waitMs > 0) return;

    timer.cancel();
    this.#nowMs = timer.atMs;
    try {
      timer.action(timer.argument);
    } catch (error) {
      this.#fail(error);
    }
    if (++this.#fired % TIMERS_PER_TURN === 0) setImmediate(this.#step);
    else void settled.then(this.#stepOnceSettled);
  };

  // Node runs a tick that a microtask queued only after every microtask, including those queued meanwhile.
  readonly #stepOnceSettled = (): void => process.nextTick(this.#step);
}
