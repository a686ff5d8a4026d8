import type { Timer } from '../../common/clock.ts';

export class Scheduled implements Timer {
  readonly atMs: number;
  /** Breaks ties, so that equal times keep their order. */
  readonly rank: number;
  action: (() => void) | undefined;

  constructor(atMs: number, rank: number, action: () => void) {
    this.atMs = atMs;
    this.rank = rank;
    this.action = action;
  }

  cancel(): void {
    this.action = undefined;
  }
}

function precedes(a: Scheduled, b: Scheduled): boolean {
  return a.atMs < b.atMs || (a.atMs === b.atMs && a.rank < b.rank);
}

/** A binary heap of timers, earliest first. A run passes millions through it, so it is written for this one type. */
export class TimerHeap {
  readonly #timers: Scheduled[] = [];

  push(timer: Scheduled): Scheduled {
    const timers = this.#timers;
    let index = timers.length;
    while (index > 0) {
      const parent = timers[(index - 1) >> 1] as Scheduled;
      if (!precedes(timer, parent)) break;
      timers[index] = parent;
      index = (index - 1) >> 1;
    }
    timers[index] = timer;
    return timer;
  }

  /** The earliest timer that has not been cancelled. */
  peek(): Scheduled | undefined {
    while (this.#timers[0] && !this.#timers[0].action) this.pop();
    return this.#timers[0];
  }

  pop(): void {
    const timers = this.#timers;
    const last = timers.pop();
    if (!last || timers.length === 0) return;
    let index = 0;
    for (let child = 1; child < timers.length; child = 2 * index + 1) {
      if (child + 1 < timers.length && precedes(timers[child + 1] as Scheduled, timers[child] as Scheduled)) child++;
      const earlier = timers[child] as Scheduled;
      if (!precedes(earlier, last)) break;
      timers[index] = earlier;
      index = child;
    }
    timers[index] = last;
  }
}
