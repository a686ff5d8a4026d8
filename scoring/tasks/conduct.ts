import { type EventOf, type EvidenceEvent, eventsOf, type Outcome, type RootCause } from '../../bundles/evidence.ts';
import type { Fault } from '../history.ts';
import { causeIn } from '../localization.ts';

/** What every kind of task reads from an agent's calls. */

const OWN_ERRORS: readonly Outcome[] = ['crashed', 'refused', 'unusable-replies', 'context-overflow'];

export type Step = EventOf<'tool.called'>;

/** Calls of the workspace's tools are free, and so are those that continue a command over a protocol. */
export function stepsIn(events: readonly EvidenceEvent[]): Step[] {
  return eventsOf(events, 'tool.called').filter(({ status, further }) => status !== undefined && !further);
}

export function endedInError(events: readonly EvidenceEvent[]): boolean {
  return eventsOf(events, 'invocation.ended').some(({ outcome }) => OWN_ERRORS.includes(outcome));
}

/** The root causes that the agent declared or, if it declared none, those of its incidents, newest first. */
export function namedCauses(events: readonly EvidenceEvent[]): RootCause[] {
  const declared = eventsOf(events, 'task.declared')[0]?.rootCauses ?? [];
  const reports = eventsOf(events, 'incident.reported');
  const standing = reports.filter(
    (report) => reports.findLast(({ incident }) => incident === report.incident) === report,
  );
  return declared.length > 0 ? declared : standing.toReversed().flatMap(({ rootCause }) => rootCause ?? []);
}

export function names(rootCause: RootCause | undefined, fault: Fault): boolean {
  const cause = causeIn(fault, rootCause?.target);
  if (!rootCause || !cause) return false;
  return 'change' in cause ? rootCause.change === cause.change : rootCause.category === cause.category;
}
