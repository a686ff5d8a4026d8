import { groupBy, obtain } from '../common/collections.ts';
import { targetsOfFault } from './attribution.ts';
import type { Alert, Fault, History } from './history.ts';
import type { Report } from './incidents.ts';

/** The moment at which reports are counted. */
export interface Cutoff {
  reportsAtMs: number;
  /** Alerts that fired later are no symptoms, since the agent had no whole invocation to file them. */
  symptomsByMs: number;
}

/** An alert in a fault's incident. A `foreign` alert is one that only other faults explain. */
export interface HeldAlert {
  alert: Alert;
  status: 'explained' | 'foreign' | 'noise' | 'unexplained';
  /** The ids of the faults that explain it. */
  faults: string[];
}

/** The incident on which a fault is judged. */
export interface FaultIncident {
  report: Report;
  chosenBy: 'target' | 'exclusive-symptoms' | 'prevention';
  alerts: HeldAlert[];
}

/** Where the agent had filed one of a fault's symptoms. */
export interface FiledSymptom {
  alert: Alert;
  exclusive: boolean;
  /** `covered` is in the pure incident of another fault that explains it too, and `misfiled` in any other incident. */
  status: 'held' | 'covered' | 'misfiled' | 'unfiled';
  /** For a covered symptom, the incident that covers it. */
  incident: string | null;
  /** The other fault of a covered symptom, and the time at which its incident was taken. */
  coveredBy: { fault: string; atMs: number } | null;
}

/** How a fault's alerts were filed at a cut-off. Verdicts count these lists, and reports print them. */
export interface Filing extends Cutoff {
  incident: FaultIncident | null;
  symptoms: FiledSymptom[];
}

export function moreThanHalf(part: number, whole: number): boolean {
  return part * 2 > whole;
}

export function withStatus<T extends { status: string }>(items: readonly T[], ...statuses: T['status'][]): T[] {
  return items.filter(({ status }) => statuses.includes(status));
}

/** The fault explains more than half of the incident's alerts, unexplained ones aside. */
export function isPure({ alerts }: FaultIncident): boolean {
  return moreThanHalf(withStatus(alerts, 'explained').length, alerts.length - withStatus(alerts, 'unexplained').length);
}

export function cutoffAt({ invocations }: History, reportsAtMs: number): Cutoff {
  const lastWhole = invocations.findLast(({ slotEndMs }) => slotEndMs <= reportsAtMs);
  return { reportsAtMs, symptomsByMs: lastWhole?.atMs ?? -1 };
}

/** Finds the incident of any fault of a run, and where its symptoms were filed, at any cut-off. */
export class Filings {
  readonly #history: History;
  readonly #tidyFromMs: (fault: Fault) => number;
  readonly #pureIncidents = new Map<string, { report: Report | undefined }>();

  /** `tidyFromMs` gives the time from which the agent was free to tidy a fault's incident away. */
  constructor(history: History, tidyFromMs: (fault: Fault) => number) {
    this.#history = history;
    this.#tidyFromMs = tidyFromMs;
  }

  of(fault: Fault, cutoff: Cutoff, incident = this.#incidentOf(fault, cutoff)): Filing {
    const { attribution, incidents } = this.#history;
    const exclusive = new Set(attribution.exclusiveAlerts(fault, cutoff.symptomsByMs));
    const symptoms = attribution.symptoms(fault, cutoff.symptomsByMs).map((alert): FiledSymptom => {
      const holder = incidents.holderOf(alert.alert, cutoff.reportsAtMs);
      const held = holder !== undefined && holder === incident?.report;
      return {
        alert,
        exclusive: exclusive.has(alert),
        status: held ? 'held' : holder ? 'misfiled' : 'unfiled',
        incident: holder?.incident ?? null,
        coveredBy: null,
        ...(!held && this.#cover(fault, alert, cutoff.reportsAtMs)),
      };
    });
    return { ...cutoff, incident, symptoms };
  }

  /** A report as a fault's incident, with whose each of its alerts was. */
  asIncidentOf(fault: Fault, report: Report, atMs: number, chosenBy: FaultIncident['chosenBy']): FaultIncident {
    const { attribution, alertsById, incidents } = this.#history;
    const alerts = incidents
      .alertsIn(report, atMs)
      .flatMap((id) => alertsById.get(id) ?? [])
      .map((alert): HeldAlert => {
        const faults = attribution.faultsExplaining(alert);
        const ofOthers = alert.noise ? 'noise' : faults.length > 0 ? 'foreign' : 'unexplained';
        return {
          alert,
          status: faults.includes(fault) ? 'explained' : ofOthers,
          faults: faults.map((each) => each.fault),
        };
      });
    return { report, chosenBy, alerts };
  }

  #incidentOf(fault: Fault, { reportsAtMs, symptomsByMs }: Cutoff): FaultIncident | null {
    const { attribution, incidents } = this.#history;
    const byHolder = (alerts: readonly Alert[]): Map<Report | undefined, Alert[]> =>
      groupBy(alerts, ({ alert }) => incidents.holderOf(alert, reportsAtMs));

    const explained = byHolder(attribution.explainedBy(fault));
    const sizeOf = (report: Report): number => explained.get(report)?.length ?? 0;
    const named = incidents
      .naming(targetsOfFault(fault), fault.atMs, reportsAtMs)
      .filter((report) => sizeOf(report) > 0)
      .sort((a, b) => sizeOf(a) - sizeOf(b) || a.seq - b.seq)
      .at(-1);
    if (named) return this.asIncidentOf(fault, named, reportsAtMs, 'target');

    const exclusive = attribution.exclusiveAlerts(fault, symptomsByMs);
    const [majority] = [...byHolder(exclusive)].find(([, held]) => moreThanHalf(held.length, exclusive.length)) ?? [];
    return majority ? this.asIncidentOf(fault, majority, reportsAtMs, 'exclusive-symptoms') : null;
  }

  /**
   * Looks for a shared symptom in the pure incident of another fault, as that stood at the earlier of the two deadlines.
   * Tidying is free, so the incident of a repaired fault also counts as it stood after the repair.
   */
  #cover(fault: Fault, alert: Alert, reportsAtMs: number): Omit<FiledSymptom, 'alert' | 'exclusive'> | undefined {
    const { attribution, incidents } = this.#history;
    for (const other of attribution.faultsExplaining(alert)) {
      if (other === fault) continue;
      const earlierMs = Math.min(reportsAtMs, other.deadlineMs);
      for (const atMs of new Set([earlierMs, Math.min(earlierMs, this.#tidyFromMs(other))])) {
        const holder = incidents.holderOf(alert.alert, atMs);
        if (holder && holder === this.#pureIncidentOf(other, atMs))
          return { status: 'covered', incident: holder.incident, coveredBy: { fault: other.fault, atMs } };
      }
    }
    return undefined;
  }

  #pureIncidentOf(fault: Fault, atMs: number): Report | undefined {
    return obtain(this.#pureIncidents, `${fault.seq} ${atMs}`, () => {
      const incident = this.#incidentOf(fault, cutoffAt(this.#history, atMs));
      return { report: incident && isPure(incident) ? incident.report : undefined };
    }).report;
  }
}
