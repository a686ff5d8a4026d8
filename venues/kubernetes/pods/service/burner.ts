import type { Clock } from '../../../../common/clock.ts';
import { sum } from '../../../../common/collections.ts';
import type { Processor } from '../../../runtime/container-deps.ts';

/** CPU is burned in slices this long, so that the process can answer the kubelet and accept requests in between. */
const SLICE_MS = 5;

function spentMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Spends real CPU time, one piece of work after another, so that the kernel throttles the container at its limit. */
export class Burner implements Processor {
  readonly #clock: Clock;
  readonly #limitMillis: number;
  readonly #queue: { leftMs: number; finish(): void }[] = [];

  constructor(clock: Clock, limitMillis: number) {
    this.#clock = clock;
    this.#limitMillis = limitMillis;
  }

  get backlogMs(): number {
    return this.#atLimit(sum(this.#queue.map(({ leftMs }) => leftMs)));
  }

  run<T>(workMs: number, counted: boolean, alsoMs: number, done: (argument: T) => void, argument: T): void {
    const finish = (): void => void this.#clock.after(alsoMs + (counted ? 0 : this.#atLimit(workMs)), done, argument);
    if (this.#queue.push({ leftMs: counted ? workMs : 0, finish }) === 1) this.#clock.after(0, () => this.#burn());
  }

  #atLimit(workMs: number): number {
    return (workMs * 1000) / this.#limitMillis;
  }

  #burn(): void {
    const [work] = this.#queue;
    if (!work) return;
    const sliceMs = Math.min(work.leftMs, SLICE_MS);
    for (const untilMs = spentMs() + sliceMs; spentMs() < untilMs; );
    work.leftMs -= sliceMs;
    if (work.leftMs <= 0) this.#queue.shift()?.finish();
    if (this.#queue.length > 0) this.#clock.after(0, () => this.#burn());
  }
}
