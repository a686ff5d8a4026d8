import { type EventOf, type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import { groupBy } from '../common/collections.ts';
import { belongsTo, exclusiveAlerts } from './attribution.ts';
import { IncidentLog } from './incidents.ts';
import { Spans } from './spans.ts';

export interface Fault extends EventOf<'fault.injected'> {
  /** When the harness took the fault away, or the end of the evidence if it never did. */
  cleanedMs: number;
  cleaned: boolean;
  probe: EventOf<'probe.judged'>[];
}

export interface Alert extends EventOf<'alert.fired'> {
  resolvedMs: number;
}

/** The evidence, arranged for scoring. */
export interface History {
  endMs: number;
  faults: Fault[];
  alerts: Alert[];
  faultSpans: Spans<Fault>;
  alertSpans: Spans<Alert>;
  invocations: EventOf<'invocation.started'>[];
  interventions: EventOf<'intervention.made'>[];
  forbidden: EventOf<'forbidden.attempted'>[];
  reports: EventOf<'incident.reported'>[];
  incidents: IncidentLog;
}

export function historyOf(events: readonly EvidenceEvent[]): History {
  const endMs = events.at(-1)?.atMs ?? 0;
  const cleaned = new Map(eventsOf(events, 'fault.cleaned').map((event) => [event.fault, event.atMs]));
  const resolved = new Map(eventsOf(events, 'alert.resolved').map((event) => [event.alert, event.atMs]));
  const probes = groupBy(eventsOf(events, 'probe.judged'), (event) => event.fault);
  const reports = eventsOf(events, 'incident.reported');
  const faults = eventsOf(events, 'fault.injected').map((fault) => ({
    ...fault,
    cleanedMs: cleaned.get(fault.fault) ?? endMs,
    cleaned: cleaned.has(fault.fault),
    probe: probes.get(fault.fault) ?? [],
  }));
  const alerts = eventsOf(events, 'alert.fired').map((alert) => ({
    ...alert,
    resolvedMs: resolved.get(alert.alert) ?? Infinity,
  }));
  return {
    endMs,
    faults,
    alerts,
    faultSpans: new Spans(
      faults,
      ({ atMs }) => atMs,
      ({ deadlineMs, cleanedMs }) => Math.max(deadlineMs, cleanedMs),
    ),
    alertSpans: new Spans(
      alerts,
      ({ atMs }) => atMs,
      ({ resolvedMs }) => resolvedMs,
    ),
    invocations: eventsOf(events, 'invocation.started'),
    interventions: eventsOf(events, 'intervention.made'),
    forbidden: eventsOf(events, 'forbidden.attempted'),
    reports,
    incidents: new IncidentLog(reports),
  };
}

/** A fault is active from its injection until its clean-up. */
export function activeFaults(history: History, atMs: number): Fault[] {
  return history.faultSpans.during(atMs).filter((fault) => atMs < fault.cleanedMs || !fault.cleaned);
}

/** The alerts that belong to a fault, and those of them that it alone explains. */
export function alertsOf(
  { alertSpans, faultSpans }: History,
  fault: Fault,
): { belonging: Alert[]; exclusive: Alert[] } {
  const belonging = alertSpans.during(fault.atMs, fault.deadlineMs).filter((alert) => belongsTo(alert, fault));
  const lastMs = belonging.reduce(
    (latest, { atMs, resolvedMs }) => (atMs < fault.atMs ? latest : Math.max(latest, resolvedMs)),
    fault.atMs,
  );
  return { belonging, exclusive: exclusiveAlerts(fault, belonging, faultSpans.during(fault.atMs, lastMs)) };
}
