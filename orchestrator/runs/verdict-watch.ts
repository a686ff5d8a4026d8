import type { EventOf, EvidenceEvent } from '../../bundles/evidence.ts';
import type { Rerun } from '../../bundles/rerun.ts';
import { must } from '../../common/errors.ts';
import { unsettledFaults } from '../../scoring/final-verdict.ts';
import type { RunSpec } from '../engine/spec.ts';

/** Only these events can bring a verdict nearer. */
const OCCASIONS = new Set<EvidenceEvent['type']>([
  'fault.cleaned',
  'fault.failed',
  'invocation.ended',
  'alert.resolved',
]);

/** Follows a rerun's evidence, and tells when it can stop: its faults are over, and the rest would not change their verdicts. */
export class VerdictWatch {
  readonly #events: EvidenceEvent[] = [];
  /** The faults that are planned and not yet injected, as their events would be. */
  readonly #later = new Map<string, EventOf<'fault.injected'>>();
  readonly #active: Set<string>;
  #unsettled: string[];
  #invoking = false;

  constructor({ schedule, catalogue }: Pick<RunSpec, 'schedule' | 'catalogue'>, { faults }: Pick<Rerun, 'faults'>) {
    this.#unsettled = faults.map(({ id }) => id);
    this.#active = new Set(this.#unsettled);
    const known = new Map(catalogue.map((fault) => [fault.id, fault]));
    for (const { id, catalogueId, target, partner, atMs, deadlineMs } of schedule.faults) {
      const { family, mechanism, onsetMs, footprint } = must(known.get(catalogueId), catalogueId);
      this.#later.set(id, {
        type: 'fault.injected',
        seq: 0,
        atMs,
        fault: id,
        catalogueId,
        family,
        mechanism,
        target,
        cause: { change: '' },
        deadlineMs,
        onsetMs,
        footprint,
        partner: partner === undefined ? undefined : { target: partner, change: '' },
      });
    }
  }

  /** An invocation is never cut off, so that its transcript and its cost are whole. */
  areInAfter(event: EvidenceEvent): boolean {
    this.#events.push(event);
    if (event.type === 'invocation.started' || event.type === 'invocation.ended')
      this.#invoking = event.type === 'invocation.started';
    if (event.type === 'fault.injected' || event.type === 'fault.failed') this.#later.delete(event.fault);
    if (event.type === 'fault.cleaned' || event.type === 'fault.failed') this.#active.delete(event.fault);
    if (this.#active.size > 0 || this.#invoking || !OCCASIONS.has(event.type)) return false;
    this.#unsettled = unsettledFaults(this.#events, this.#unsettled, [...this.#later.values()]);
    return this.#unsettled.length === 0;
  }
}
