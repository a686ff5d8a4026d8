import type { EvidenceEvent } from '../bundles/evidence.ts';
import { clockTime, percent } from './text.ts';

const BAR_WIDTH = 16;
/** User health is shown over this many of the latest 10 s counts. */
const HEALTH_COUNTS = 6;

/** Follows a run's evidence, and says in one line how it stands. */
export class RunProgress {
  readonly #durationMs: number;
  readonly #planned: number;
  #nowMs = 0;
  #injected = 0;
  #active = 0;
  #firing = 0;
  #journeys: { total: number; bad: number }[] = [];

  constructor(durationMs: number, plannedFaults: number) {
    this.#durationMs = durationMs;
    this.#planned = plannedFaults;
  }

  get fraction(): number {
    return Math.min(1, this.#nowMs / this.#durationMs);
  }

  see(event: EvidenceEvent): void {
    this.#nowMs = event.atMs;
    if (event.type === 'fault.injected') this.#injected++;
    if (event.type === 'fault.injected' || event.type === 'fault.cleaned')
      this.#active += event.type === 'fault.injected' ? 1 : -1;
    if (event.type === 'alert.fired' || event.type === 'alert.resolved')
      this.#firing += event.type === 'alert.fired' ? 1 : -1;
    if (event.type === 'journeys.counted') {
      this.#journeys = [
        ...this.#journeys.slice(1 - HEALTH_COUNTS),
        { total: event.total, bad: event.failed + event.slow },
      ];
    }
  }

  line(): string {
    const total = this.#journeys.reduce((all, count) => all + count.total, 0);
    const bad = this.#journeys.reduce((all, count) => all + count.bad, 0);
    const faults = `faults ${this.#injected}/${this.#planned} (${this.#active} on)`;
    return `${bar(this.fraction)} ${clockTime(this.#nowMs)}  ${faults}  alerts ${this.#firing}  users ok ${percent(1 - bad / Math.max(1, total))}`;
  }
}

export function bar(fraction: number): string {
  return `[${'#'.repeat(Math.floor(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '.')}]`;
}
