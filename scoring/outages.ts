import { type EvidenceEvent, eventsOf, type Outcome } from '../bundles/evidence.ts';
import { groupBy } from '../common/collections.ts';
import type { Fault, History } from './history.ts';

export function outcomesOf(events: readonly EvidenceEvent[]): Partial<Record<Outcome, number>> {
  const groups = groupBy(eventsOf(events, 'invocation.ended'), ({ outcome }) => outcome);
  return Object.fromEntries([...groups].map(([outcome, ended]) => [outcome, ended.length]));
}

/** The faults that were open during the time slot of an invocation that the provider's outage ended. */
export function faultsInOutages(events: readonly EvidenceEvent[], { faults, invocations }: History): Fault[] {
  const down = new Set(
    eventsOf(events, 'invocation.ended').flatMap(({ outcome, invocation }) =>
      outcome === 'provider-down' ? invocation : [],
    ),
  );
  const slots = invocations.filter(({ invocation }) => down.has(invocation));
  return faults.filter((fault) =>
    slots.some(({ atMs, slotEndMs }) => atMs <= fault.deadlineMs && fault.atMs <= slotEndMs),
  );
}
