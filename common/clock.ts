export interface Timer {
  cancel(): void;
}

/** A run's time, in milliseconds from its start. Everything that can change the evidence waits on this alone. */
export interface Clock {
  now(): number;
  after(delayMs: number, action: () => void): Timer;
  /** Calls `action` with `argument`, which spares a request's path a closure for each timer. */
  after<T>(delayMs: number, action: (argument: T) => void, argument: T): Timer;
  sleep(delayMs: number): Promise<void>;
  /** Resolves at `atMs` once everything else that is due then has happened. Agent inputs enter the world this way. */
  lastAt(atMs: number): Promise<void>;
  /** Waits for work that the clock does not drive, such as loading a sandbox. Virtual time does not advance meanwhile. */
  outside<T>(work: () => Promise<T>): Promise<T>;
  /** Starts a task that nobody waits for. If it throws, the run fails. */
  spawn(task: () => Promise<unknown>): void;
}

export function sleepUntil(clock: Clock, atMs: number): Promise<void> {
  return clock.sleep(Math.max(0, atMs - clock.now()));
}

/** Calls `action` at every multiple of `periodMs` from now on, until the timer is cancelled. */
export function every(clock: Clock, periodMs: number, action: () => void): Timer {
  let dueMs = Math.floor(clock.now() / periodMs) * periodMs;
  let timer: Timer;
  const arm = (): void => {
    dueMs += periodMs;
    timer = clock.after(dueMs - clock.now(), () => {
      arm();
      action();
    });
  };
  arm();
  return { cancel: () => timer.cancel() };
}
