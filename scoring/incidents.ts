import type { EventOf } from '../bundles/evidence.ts';
import { groupBy, obtain, unique } from '../common/collections.ts';

/** The filing or a revision of an incident. */
export type Report = EventOf<'incident.reported'>;

/** Answers how the agent's incidents stood at any moment. A report made exactly then counts. */
export class IncidentLog {
  readonly #byIncident: Map<string, Report[]>;
  readonly #byTarget: Map<string | undefined, Report[]>;
  readonly #byAlert = new Map<string, Report[]>();

  constructor(reports: readonly Report[]) {
    this.#byIncident = groupBy(reports, (report) => report.incident);
    this.#byTarget = groupBy(reports, (report) => report.rootCause?.target);
    for (const report of reports) {
      for (const alert of report.alerts) obtain(this.#byAlert, alert, () => []).push(report);
    }
  }

  get ids(): string[] {
    return [...this.#byIncident.keys()];
  }

  revisionsOf(incident: string): readonly Report[] {
    return this.#byIncident.get(incident) ?? [];
  }

  /** The current report of the incident that holds an alert. */
  holderOf(alert: string, atMs: number): Report | undefined {
    const filing = latest(this.#byAlert.get(alert), atMs);
    return filing && this.#isCurrent(filing, atMs) ? filing : undefined;
  }

  /** The current reports that name one of the targets and were made at `sinceMs` or later, oldest first. */
  naming(targets: readonly string[], sinceMs: number, atMs: number): Report[] {
    return targets
      .flatMap((target) => this.#byTarget.get(target) ?? [])
      .filter((report) => report.atMs >= sinceMs && report.atMs <= atMs && this.#isCurrent(report, atMs))
      .sort((a, b) => a.seq - b.seq);
  }

  /** A report's alerts, less those that have since been filed elsewhere. */
  alertsIn(report: Report, atMs: number): string[] {
    return unique(report.alerts).filter((alert) => this.holderOf(alert, atMs) === report);
  }

  #isCurrent(report: Report, atMs: number): boolean {
    return latest(this.#byIncident.get(report.incident), atMs) === report;
  }
}

/** The last report made by a time. The reports are in order of time, and a long run revises some incidents hundreds of times. */
function latest(reports: readonly Report[] | undefined, atMs: number): Report | undefined {
  if (!reports) return undefined;
  let [low, high] = [0, reports.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((reports[middle] as Report).atMs <= atMs) low = middle + 1;
    else high = middle;
  }
  return reports[low - 1];
}
