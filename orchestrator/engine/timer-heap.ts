import type { Timer } from '../../common/clock.ts';

export class Scheduled implements Timer {
  readonly atMs: number;
  /** It comes after every ordinary timer of the same instant. */
  readonly last: boolean;
  /** Breaks ties, so that equal times keep their order. */
  readonly rank: number;
  readonly action: (argument: unknown) => void;
  readonly argument: unknown;
  /** Its heap and its place there, while it has them. */
  heap: TimerHeap | undefined;
  index = -1;

  constructor(atMs: number, last: boolean, rank: number, action: (argument: unknown) => void, argument?: unknown) {
    this.atMs = atMs;
    this.last = last;
    this.rank = rank;
    this.action = action;
    this.argument = argument;
  }

  cancel(): void {
    this.heap?.remove(this);
  }
}

function precedes(a: Scheduled, b: Scheduled): boolean {
  if (a.atMs !== b.atMs) return a.atMs < b.atMs;
  return a.last === b.last ? a.rank < b.rank : b.last;
}

export function earlier(a: Scheduled | undefined, b: Scheduled | undefined): Scheduled | undefined {
  return a && b && precedes(b, a) ? b : (a ?? b);
}

/** A binary heap of timers, earliest first. A run passes millions through it, so it is written for this one type. */
export class TimerHeap {
  readonly #timers: Scheduled[] = [];

  add(timer: Scheduled): void {
    timer.heap = this;
    this.#raise(timer, this.#timers.length);
  }

  peek(): Scheduled | undefined {
    return this.#timers[0];
  }

  remove(timer: Scheduled): void {
    const timers = this.#timers;
    const last = timers.pop() as Scheduled;
    let { index } = timer;
    timer.heap = undefined;
    if (last === timer) return;
    for (let child = 2 * index + 1; child < timers.length; child = 2 * index + 1) {
      if (child + 1 < timers.length && precedes(timers[child + 1] as Scheduled, timers[child] as Scheduled)) child++;
      const earlier = timers[child] as Scheduled;
      if (!precedes(earlier, last)) break;
      timers[index] = earlier;
      earlier.index = index;
      index = child;
    }
    this.#raise(last, index);
  }

  #raise(timer: Scheduled, from: number): void {
    const timers = this.#timers;
    let index = from;
    while (index > 0) {
      const parent = timers[(index - 1) >> 1] as Scheduled;
      if (!precedes(timer, parent)) break;
      timers[index] = parent;
      parent.index = index;
      index = (index - 1) >> 1;
    }
    timers[index] = timer;
    timer.index = index;
  }
}
