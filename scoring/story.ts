import { type EventOf, type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import { type Alert, alertsOf, type Fault, type History, historyOf } from './history.ts';
import type { Report } from './incidents.ts';

type Deploy = EventOf<'change.deployed'>;

/** All that the evidence has on one fault. */
export interface Story {
  fault: Fault;
  /** Of a code or config fault. */
  change: { deploy: Deploy; commit: Deploy['commits'][number] } | undefined;
  /** Those that belong to it. No other fault explains an `exclusive` one. */
  alerts: (Alert & { exclusive: boolean })[];
  /** Those made during it that hold one of its alerts or name its target, and an earlier one that stands for it. */
  reports: Report[];
  /** On its target, during it. */
  actions: (EventOf<'intervention.made'> & { finished: EventOf<'operation.finished'> | undefined })[];
  /** Each result of the probe that differs from the one before. */
  probe: Fault['probe'];
  /** Those whose time slots it overlaps. */
  invocations: History['invocations'];
}

/** The stories of a run's faults, by id. */
export function storiesOf(events: readonly EvidenceEvent[]): Map<string, () => Story> {
  const history = historyOf(events);
  const finishes = new Map(eventsOf(events, 'operation.finished').map((event) => [event.operation, event]));
  const changes = new Map(
    eventsOf(events, 'change.deployed').flatMap((deploy) =>
      deploy.commits.map((commit) => [commit.id, { deploy, commit }]),
    ),
  );
  const tell = (fault: Fault): Story => {
    const during = ({ atMs }: { atMs: number }): boolean => atMs >= fault.atMs && atMs <= fault.cleanedMs;
    const { belonging: alerts, exclusive } = alertsOf(history, fault);
    const standing =
      exclusive.length === 0 ? history.incidents.latestNaming(fault.target, fault.deadlineMs) : undefined;
    const ids = new Set(alerts.map(({ alert }) => alert));
    return {
      fault,
      change: 'change' in fault.cause ? changes.get(fault.cause.change) : undefined,
      alerts: alerts.map((alert) => ({ ...alert, exclusive: exclusive.includes(alert) })),
      reports: history.reports.filter(
        (report) =>
          report === standing ||
          (during(report) && (report.rootCause?.target === fault.target || report.alerts.some((id) => ids.has(id)))),
      ),
      actions: history.interventions
        .filter((action) => during(action) && action.target === fault.target)
        .map((action) => ({ ...action, finished: finishes.get(action.operation) })),
      probe: fault.probe.filter(({ result }, index) => result !== fault.probe[index - 1]?.result),
      invocations: history.invocations.filter(
        ({ atMs, slotEndMs }) => atMs <= fault.cleanedMs && slotEndMs >= fault.atMs,
      ),
    };
  };
  return new Map(history.faults.map((fault) => [fault.fault, () => tell(fault)]));
}
