import type { EventOf, EvidenceEvent } from '../bundles/evidence.ts';
import { must } from '../common/errors.ts';
import { Attribution, couldExplain, isTargetOf } from './attribution.ts';
import { Diagnoser } from './diagnosis.ts';
import { cutoffAt, Filings } from './filing.ts';
import { type Fault, type History, historyOf } from './history.ts';
import { judgeRepair, type Repair } from './repair.ts';

/**
 * A fault's repair is decided when it is cleaned up, but two later things can still change its correlation. A fault that
 * is yet to come explains the alerts that are still firing at its injection. And once another fault counts as repaired,
 * its incident covers shared symptoms as it stood after that repair. This tells whether either could.
 */

type Repairs = ReadonlyMap<Fault, Repair>;

/** The faults among `ids`, all cleaned up, whose verdicts may still change. `later` are the injections that are planned. */
export function unsettledFaults(
  events: readonly EvidenceEvent[],
  ids: readonly string[],
  later: readonly EventOf<'fault.injected'>[],
): string[] {
  const history = historyOf(events);
  const repairs = new Map(history.faults.map((fault) => [fault, judgeRepair(fault, history.interventions)]));
  const planned = later.map((fault): Fault => ({ ...fault, cleanedMs: fault.deadlineMs, cleaned: false, probe: [] }));
  return history.faults
    .filter(({ fault }) => ids.includes(fault))
    .filter((fault) => awaitsAlerts(history, repairs, fault, planned) || awaitsRepair(history, repairs, fault))
    .map(({ fault }) => fault);
}

/** Which of the firing alerts will last is not known, so this tries all of them together, and each of the fault's alone. */
function awaitsAlerts(history: History, repairs: Repairs, fault: Fault, planned: readonly Fault[]): boolean {
  const firing = history.alerts.filter(
    (alert) => alert.atMs <= fault.deadlineMs && planned.some((later) => couldExplain(later, alert)),
  );
  if (firing.length === 0) return false;
  const now = new Diagnoser(history, repairs).diagnose(fault);
  const counted = new Set([...now.symptoms, ...(now.incident?.alerts ?? [])].map(({ alert }) => alert));
  return [firing, ...firing.filter((alert) => counted.has(alert)).map((alert) => [alert])].some((lasting) => {
    const alerts = history.alerts.map((alert) =>
      alert.resolvedMs === Infinity && !lasting.includes(alert) ? { ...alert, resolvedMs: history.endMs } : alert,
    );
    const future: History = {
      ...history,
      alerts,
      alertsById: new Map(alerts.map((alert) => [alert.alert, alert])),
      attribution: new Attribution([...history.faults, ...planned], alerts),
    };
    const { correlated, localized } = new Diagnoser(future, repairs).diagnose(fault);
    return correlated.reached !== now.correlated.reached || localized.reached !== now.localized.reached;
  });
}

/** Whether one of a fault's symptoms would be covered if an active fault turned out to have been repaired. */
function awaitsRepair(history: History, repairs: Repairs, fault: Fault): boolean {
  const slotEndOf = ({ invocation }: { invocation: number }): number =>
    must(
      history.invocations.find((started) => started.invocation === invocation),
      'invocation',
    ).slotEndMs;
  const repairedByMs = (each: Fault): number => {
    const fix = each.cleaned ? repairs.get(each)?.fix : undefined;
    return fix ? slotEndOf(fix.intervention) : Infinity;
  };
  const cutoffs = [fault.deadlineMs, Math.min(fault.deadlineMs, repairedByMs(fault))].map((atMs) =>
    cutoffAt(history, atMs),
  );
  const filedWith = (tidyFromMs: (each: Fault) => number): string => {
    const filings = new Filings(history, tidyFromMs);
    return cutoffs.flatMap((cutoff) => filings.of(fault, cutoff).symptoms.map(({ status }) => status)).join();
  };
  const withNone = filedWith(repairedByMs);
  return history.faults
    .filter(({ cleaned }) => !cleaned)
    .some((active) =>
      history.interventions
        .filter(({ target, atMs }) => isTargetOf(active, target) && atMs >= active.atMs && atMs < fault.deadlineMs)
        .some((made) => filedWith((each) => (each === active ? slotEndOf(made) : repairedByMs(each))) !== withNone),
    );
}
