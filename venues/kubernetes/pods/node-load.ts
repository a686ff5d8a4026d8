import { readFileSync } from 'node:fs';
import { sum } from '../../../common/collections.ts';

/** With less of its time idle than this, a node keeps sound pods waiting for the CPU. */
const LEAST_IDLE_SHARE = 0.1;

/** Whether the node under this pod has CPU to spare. A container reads the whole node's times in /proc/stat. */
export class NodeLoad {
  readonly #readStat: () => string;
  #last: { idle: number; total: number };

  constructor(readStat = (): string => readFileSync('/proc/stat', 'utf8')) {
    this.#readStat = readStat;
    this.#last = this.#ticks();
  }

  /** Since the last call. A runtime that hides the node's times never seems starved. */
  wasStarved(): boolean {
    const before = this.#last;
    this.#last = this.#ticks();
    return this.#last.idle - before.idle < LEAST_IDLE_SHARE * (this.#last.total - before.total);
  }

  #ticks(): { idle: number; total: number } {
    // user, nice, system, idle, iowait, irq, softirq, steal. The guests' times that follow are part of the first two.
    const ticks = this.#readStat().split(/\s+/, 9).slice(1).map(Number);
    return { idle: sum(ticks.slice(3, 5)), total: sum(ticks) };
  }
}
