import type { EvidenceEvent } from '../../bundles/evidence.ts';
import type { EndInput } from '../../bundles/inputs.ts';

/** An agent that crashes in each of its first so many invocations is broken, and its run is stopped. */
export const EARLY_INVOCATIONS = 3;

/** Collects the errors of an agent that has crashed in every invocation so far. */
export class EarlyCrashes {
  readonly messages: string[] = [];
  readonly #first: number;

  /** `ends` are those of the invocations before a resume. In a rerun, the agent's `first` invocation is a later one. */
  constructor(ends: readonly EndInput[], first = 1) {
    this.#first = first;
    for (const { invocation, outcome } of ends) if (outcome === 'crashed') this.add(invocation, 'see its transcript');
  }

  add(invocation: number, error: string | undefined): void {
    if (invocation === this.#first + this.messages.length && this.messages.length < EARLY_INVOCATIONS)
      this.messages.push(`Invocation ${invocation} crashed: ${error}`);
  }

  /** Whether this event ends the last of the early invocations, and all of them have crashed. */
  provesBroken(event: EvidenceEvent): boolean {
    const endsLast = event.type === 'invocation.ended' && event.invocation === this.#first + EARLY_INVOCATIONS - 1;
    return endsLast && this.messages.length === EARLY_INVOCATIONS;
  }
}
