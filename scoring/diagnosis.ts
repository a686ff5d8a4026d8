import { clockTime } from '../common/duration.ts';
import { isTargetOf, targetsOfFault } from './attribution.ts';
import { judgeCorrelation, noIncidentReason } from './correlation.ts';
import { type Cutoff, cutoffAt, type Filing, Filings } from './filing.ts';
import type { Fault, History } from './history.ts';
import { judgeLocalization } from './localization.ts';
import type { Repair } from './repair.ts';
import { missed, reached, type Verdict } from './verdict.ts';

/** The verdicts on correlation and localization, with the lists of alerts that they were counted from. */
export interface Diagnosis extends Filing {
  /** Why reports count at `reportsAtMs`. `end` is for a run that stopped before the deadline. */
  countedAt: 'deadline' | 'repair' | 'end';
  correlated: Verdict;
  localized: Verdict;
}

type Invocation = History['invocations'][number];

/** Judges correlation and localization of a run's faults. */
export class Diagnoser {
  readonly #history: History;
  readonly #filings: Filings;
  /** For each repaired fault, the invocation in which the agent made the fix. */
  readonly #repairing = new Map<Fault, Invocation | undefined>();

  constructor(history: History, repairs: ReadonlyMap<Fault, Repair>) {
    const invocations = new Map(history.invocations.map((started) => [started.invocation, started]));
    for (const [fault, { fix }] of repairs)
      this.#repairing.set(fault, fix && invocations.get(fix.intervention.invocation));
    this.#history = history;
    this.#filings = new Filings(history, (fault) => this.#repairing.get(fault)?.slotEndMs ?? Infinity);
  }

  /**
   * Reports count as they stand at the deadline. The agent may tidy away the incident of a repaired fault, so if that is
   * gone or broken up by then, they count as at the end of the repairing invocation, provided that scores more.
   */
  diagnose(fault: Fault): Diagnosis {
    const history = this.#history;
    const countedAt = fault.deadlineMs <= history.endMs ? 'deadline' : 'end';
    const final = this.#judge(fault, cutoffAt(history, Math.min(fault.deadlineMs, history.endMs)), countedAt);
    const repairedByMs = this.#repairing.get(fault)?.slotEndMs ?? Infinity;
    const intact = final.correlated.reached && isTargetOf(fault, final.incident?.report.rootCause?.target);
    if (intact || this.#guessesAgain(fault, final) || repairedByMs >= final.reportsAtMs) return final;
    const afterRepair = this.#judge(fault, cutoffAt(history, repairedByMs), 'repair');
    return stagesPassed(afterRepair) > stagesPassed(final) ? afterRepair : final;
  }

  /** When a revision of the fault's incident first reached a stage, judged on the alerts in its invocation's briefing. */
  firstReachedMs(fault: Fault, diagnosis: Diagnosis, stage: 'correlated' | 'localized'): number | undefined {
    const final = diagnosis.incident?.report;
    if (!final || !diagnosis[stage].reached) return undefined;
    const first = this.#history.incidents.revisionsOf(final.incident).find(({ atMs, seq }) => {
      if (atMs < fault.atMs || seq >= final.seq) return false;
      const briefed = this.#history.invocations.findLast((invocation) => invocation.atMs <= atMs);
      return this.#judge(fault, { reportsAtMs: atMs, symptomsByMs: briefed?.atMs ?? -1 }, 'deadline')[stage].reached;
    });
    return Math.max(fault.atMs, (first ?? final).atMs);
  }

  /** A prevented fault needs no alerts, so any incident that names its target is the agent's last word on it. */
  #guessesAgain(fault: Fault, { reportsAtMs }: Cutoff): boolean {
    const named = this.#history.incidents.naming(targetsOfFault(fault), fault.atMs, reportsAtMs);
    return named.length > 0 && this.#repairedEarly(fault) !== undefined;
  }

  /** The invocation that repaired the fault, if the fault had raised no symptom when it began. */
  #repairedEarly(fault: Fault): Invocation | undefined {
    const repairing = this.#repairing.get(fault);
    const symptoms = repairing ? this.#history.attribution.symptoms(fault, repairing.atMs) : [];
    return symptoms.some(({ atMs }) => atMs >= fault.atMs) ? undefined : repairing;
  }

  #judge(fault: Fault, cutoff: Cutoff, countedAt: Diagnosis['countedAt']): Diagnosis {
    const filing = this.#filings.of(fault, cutoff);
    const correlated = judgeCorrelation(this.#history, fault, filing);
    const localized = filing.incident
      ? judgeLocalization(fault, filing.incident.report)
      : missed('no-incident', noIncidentReason(fault, filing), [fault]);
    const prevented = correlated.reached && localized.reached ? undefined : this.#prevented(fault, cutoff);
    return { ...(prevented ?? { ...filing, correlated, localized }), countedAt };
  }

  /**
   * A fault that was repaired before it raised a symptom needs only its cause named, with or without alerts. Symptoms
   * that were already firing do not rule this out: among several faults, the entry service's nearly always are.
   */
  #prevented(fault: Fault, cutoff: Cutoff): Omit<Diagnosis, 'countedAt'> | undefined {
    const { incidents } = this.#history;
    const repairing = this.#repairedEarly(fault);
    if (!repairing) return undefined;
    const report = incidents.naming(targetsOfFault(fault), fault.atMs, cutoff.reportsAtMs).at(-1);
    const localized = report && judgeLocalization(fault, report);
    if (!report || !localized?.reached) return undefined;
    const incident = this.#filings.asIncidentOf(fault, report, cutoff.reportsAtMs, 'prevention');
    const reason = `prevented: it had raised no symptom by the invocation at ${clockTime(repairing.atMs)} that repaired it, and ${report.incident} names its cause`;
    const correlated = reached(reason, [fault, repairing, report]);
    return { ...this.#filings.of(fault, cutoff, incident), correlated, localized };
  }
}

/** A stage counts only if the one before it does. */
export function stagesPassed({ correlated, localized }: Diagnosis): number {
  return correlated.reached ? (localized.reached ? 2 : 1) : 0;
}
