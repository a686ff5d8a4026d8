import type { EventOf, EvidenceEvent } from '../../bundles/evidence.ts';
import { SECOND } from '../../common/duration.ts';
import { plural } from '../../common/plural.ts';
import { isTargetOf } from '../../scoring/attribution.ts';
import { judgeRepair, MAX_ONSET_MS, type Repair } from '../../scoring/repair.ts';

/** How long a failing probe may take to confirm a fix once it has rolled out. */
const CONFIRMATION_MS = 35 * SECOND;
/** After a rollout, the old pods may still be finishing requests. */
const DRAIN_MS = 5 * SECOND;

/** Follows one fault's evidence. It tells clean-up to wait for a repair that the scorer would count, and whether the fault is spoiled. */
export class RepairWatch {
  readonly #fault: string;
  #injected: EventOf<'fault.injected'> | undefined;
  readonly #probe: EventOf<'probe.judged'>[] = [];
  readonly #inconclusive: EventOf<'probe.inconclusive'>[] = [];
  readonly #interventions: EventOf<'intervention.made'>[] = [];
  readonly #running = new Set<string>();
  #lastFinishedMs = -Infinity;

  constructor(fault: string) {
    this.#fault = fault;
  }

  see(event: EvidenceEvent): void {
    if (event.type === 'fault.injected' && event.fault === this.#fault) this.#injected = event;
    if (event.type === 'probe.judged' && event.fault === this.#fault) this.#probe.push(event);
    if (event.type === 'probe.inconclusive' && event.fault === this.#fault) this.#inconclusive.push(event);
    if (event.type === 'operation.finished' && this.#running.delete(event.operation)) this.#lastFinishedMs = event.atMs;
    if (event.type === 'intervention.made' && this.#injected && isTargetOf(this.#injected, event.target)) {
      this.#interventions.push(event);
      this.#running.add(event.operation);
    }
  }

  get treated(): boolean {
    return this.#interventions.length > 0;
  }

  get hasFailed(): boolean {
    return this.#probe.some(({ result }) => result === 'fail');
  }

  /** How many interventions have been made on the target, or undefined until the last has had its effect. */
  stepsTaken(nowMs: number): number | undefined {
    return this.#running.size > 0 || nowMs < this.#lastFinishedMs + DRAIN_MS ? undefined : this.#interventions.length;
  }

  underWay(nowMs: number): boolean {
    const injected = this.#injected;
    if (!injected || this.#interventions.some(({ atMs }) => atMs > injected.deadlineMs)) return false;
    const repair = this.#judge(injected, this.#probe, nowMs);
    if (repair.verdict.reached) return this.#running.size > 0;
    return this.#running.size > 0 || repair.holding === true || nowMs < this.#lastFinishedMs + CONFIRMATION_MS;
  }

  /** Why the fault cannot be scored, if the rounds that gave no result may have cost the agent its repair. */
  spoiledBecause(nowMs: number): string | undefined {
    const injected = this.#injected;
    const last = this.#inconclusive.at(-1);
    if (!injected || !last || this.#judge(injected, this.#probe, nowMs).verdict.reached) return undefined;
    const neverFailed = !this.#probe.some(({ result, atMs }) => result === 'fail' && atMs <= injected.deadlineMs);
    const mayBeRepaired = this.#interventions.some(({ atMs }) => {
      const { verdict, holding } = this.#judge(injected, this.#resultsIfFixedAt(atMs), nowMs);
      return verdict.reached || holding;
    });
    if (!neverFailed && !mayBeRepaired) return undefined;
    const rounds = this.#inconclusive.length + this.#probe.length;
    return `the cluster was too slow to judge it in ${this.#inconclusive.length} of ${plural(rounds, 'round')} (${last.detail})`;
  }

  /** Why the fault cannot be scored, if it never broke its target, though the agent gave it the time to. */
  ineffectiveBecause(): string | undefined {
    const injected = this.#injected;
    if (!injected || this.hasFailed) return undefined;
    const leftAloneUntilMs = Math.min(this.#interventions[0]?.atMs ?? Infinity, injected.deadlineMs);
    return leftAloneUntilMs - injected.atMs >= MAX_ONSET_MS
      ? 'it never took effect: its probe always passed'
      : undefined;
  }

  /** The probe's results, with each inconclusive round taken as it would have been if the target had been fixed at `fixMs`. */
  #resultsIfFixedAt(fixMs: number): EventOf<'probe.judged'>[] {
    const failedUntilMs = Math.max(fixMs, this.#probe.findLast(({ result }) => result === 'fail')?.atMs ?? 0);
    const assumed = this.#inconclusive.map(
      (round): EventOf<'probe.judged'> => ({
        ...round,
        type: 'probe.judged',
        result: round.atMs <= failedUntilMs ? 'fail' : 'pass',
        untilMs: Infinity,
      }),
    );
    return [...this.#probe.map((result) => ({ ...result, untilMs: Infinity })), ...assumed].sort(
      (a, b) => a.seq - b.seq,
    );
  }

  #judge(injected: EventOf<'fault.injected'>, probe: EventOf<'probe.judged'>[], nowMs: number): Repair {
    return judgeRepair({ ...injected, probe, cleanedMs: Math.floor(nowMs), cleaned: true }, this.#interventions);
  }
}
