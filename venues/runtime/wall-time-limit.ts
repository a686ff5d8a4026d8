import { BLOCKED, Isolate, type Outcome } from './isolate.ts';
import { withTimeout } from './timeout.ts';

const WALL_LIMIT_MS = 5000;

/** The kills of an earlier run that is being replayed. Once the replay has caught up, new kills may be made. */
interface Replayed {
  sandboxKills: ReadonlySet<number>;
  caughtUp?: (() => boolean) | undefined;
}

export interface GuardedIsolate {
  enter(command: string): Outcome;
  /** Frees what dropping the isolate would free only late. */
  close?(): void;
}

/** Makes isolates, and decides how long an entry into one may take. */
export interface Guard {
  open(program: string): Promise<GuardedIsolate>;
}

export interface TimedIsolate extends Pick<GuardedIsolate, 'close'> {
  /** The result is undefined if the entry was killed, which it never is before `limitMs`. */
  enter(command: string, limitMs: number): Outcome | undefined;
}

/** For sandboxed code whose kills nothing would record. The step count still holds. */
export const NO_WALL_TIME_LIMIT: Guard = { open: (program) => Isolate.create(program) };

/** It needs no file of its own, and so suits a pod. `openInThread` is cheaper for each entry. */
async function openHere(program: string): Promise<TimedIsolate> {
  const isolate = await Isolate.create(program);
  return { enter: (command, limitMs) => withTimeout(limitMs, () => isolate.enter(command)) };
}

/**
 * Stops sandboxed work that the step count cannot see, such as a loop over a slow built-in. It goes by the wall clock,
 * so each kill is an input of the run: it is recorded, and a replay repeats it.
 */
export class WallTimeLimit implements Guard {
  readonly #replayed: Replayed | undefined;
  readonly #onKill: (entry: number) => void;
  readonly #open: typeof openHere;
  #entries = 0;

  constructor(onKill: (entry: number) => void, replayed?: Replayed, open = openHere) {
    this.#onKill = onKill;
    this.#replayed = replayed;
    this.#open = open;
  }

  async open(program: string): Promise<GuardedIsolate> {
    const isolate = await this.#open(program);
    return { enter: (command) => this.#enter(isolate, command), close: () => isolate.close?.() };
  }

  #enter(isolate: TimedIsolate, command: string): Outcome {
    const entry = ++this.#entries;
    // A replay allows more time, so that a slower machine does not kill what the run let through.
    const limitMs = WALL_LIMIT_MS * (this.#replayed && !this.#replayed.caughtUp?.() ? 10 : 1);
    const outcome = this.#replayed?.sandboxKills.has(entry) ? undefined : isolate.enter(command, limitMs);
    if (outcome === undefined) this.#onKill(entry);
    return outcome ?? BLOCKED;
  }
}
