import type { EventOf, EvidenceEvent } from '../../bundles/evidence.ts';
import { SECOND } from '../../common/duration.ts';
import { judgeRepair } from '../../scoring/repair.ts';

/** How long a failing probe may take to confirm a fix once it has rolled out. */
const CONFIRMATION_MS = 35 * SECOND;

/** Follows one fault's evidence, so that clean-up can wait for a repair that the scorer would count. */
export class RepairWatch {
  readonly #fault: string;
  #injected: EventOf<'fault.injected'> | undefined;
  readonly #probe: EventOf<'probe.judged'>[] = [];
  readonly #interventions: EventOf<'intervention.made'>[] = [];
  readonly #running = new Set<string>();
  #lastFinishedMs = -Infinity;

  constructor(fault: string) {
    this.#fault = fault;
  }

  see(event: EvidenceEvent): void {
    if (event.type === 'fault.injected' && event.fault === this.#fault) this.#injected = event;
    if (event.type === 'probe.judged' && event.fault === this.#fault) this.#probe.push(event);
    if (event.type === 'operation.finished' && this.#running.delete(event.operation)) this.#lastFinishedMs = event.atMs;
    if (event.type === 'intervention.made' && event.target === this.#injected?.target) {
      this.#interventions.push(event);
      this.#running.add(event.operation);
    }
  }

  get treated(): boolean {
    return this.#interventions.length > 0;
  }

  underWay(nowMs: number): boolean {
    const injected = this.#injected;
    if (!injected || this.#interventions.some(({ atMs }) => atMs > injected.deadlineMs)) return false;
    const repair = judgeRepair(
      { ...injected, probe: this.#probe, cleanedMs: Math.floor(nowMs), cleaned: true },
      this.#interventions,
    );
    if (repair.verdict.reached) return this.#running.size > 0;
    // A pass lapses only while the probe is waiting for a busy machine, and its next result decides.
    const last = this.#probe.at(-1);
    if (this.treated && last?.result === 'pass' && last.untilMs < nowMs) return true;
    return this.#running.size > 0 || repair.holding === true || nowMs < this.#lastFinishedMs + CONFIRMATION_MS;
  }
}
