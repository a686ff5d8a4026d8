import type { EventOf } from '../bundles/evidence.ts';
import { groupBy, obtain } from '../common/collections.ts';

export type Report = EventOf<'incident.reported'>;

/** An incident as it stood at some moment. */
export interface Incident {
  /** Its latest filing or revision. */
  report: Report;
  /** That report's alerts, less those since filed elsewhere. */
  alerts: string[];
}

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
    return filing && this.#stands(filing, atMs) ? filing : undefined;
  }

  /** The current report of the most recently filed or revised incident whose root cause names a target. */
  latestNaming(target: string, atMs: number): Report | undefined {
    return this.#byTarget.get(target)?.findLast((report) => report.atMs <= atMs && this.#stands(report, atMs));
  }

  asItStood(report: Report, atMs: number): Incident {
    return { report, alerts: [...new Set(report.alerts)].filter((alert) => this.holderOf(alert, atMs) === report) };
  }

  #stands(report: Report, atMs: number): boolean {
    return latest(this.#byIncident.get(report.incident), atMs) === report;
  }
}

function latest(reports: readonly Report[] | undefined, atMs: number): Report | undefined {
  return reports?.findLast((report) => report.atMs <= atMs);
}
