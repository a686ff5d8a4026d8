import type { FootprintEntry, Symptom } from '../bundles/evidence.ts';
import { obtain } from '../common/collections.ts';
import { Spans } from './spans.ts';

/** The fields of a fault that decide which alerts it explains. */
export interface FaultExtent {
  target: string;
  /** The other of two changes that fail only together. */
  partner?: { target: string } | undefined;
  atMs: number;
  deadlineMs: number;
  footprint: readonly FootprintEntry[];
  /** Set if the fault struck one zone only. */
  zone?: string | undefined;
}

/** The fault's target and, if it takes two changes, the other's service. Each counts as its target in every rule. */
export function targetsOfFault({ target, partner }: Pick<FaultExtent, 'target' | 'partner'>): string[] {
  return partner ? [target, partner.target] : [target];
}

export function isTargetOf(
  { target, partner }: Pick<FaultExtent, 'target' | 'partner'>,
  name: string | undefined,
): boolean {
  return name !== undefined && (name === target || name === partner?.target);
}

/** The fields of an alert that decide which faults explain it. */
export interface AlertExtent extends Symptom {
  zone: string;
  atMs: number;
  resolvedMs: number;
  noise: boolean;
}

/**
 * Whether a footprint has the alert's rule and service, and its journey if both name one. Given the fault's zone, a
 * confined entry matches only there.
 */
export function inFootprint(
  alert: Symptom & { zone?: string },
  footprint: readonly FootprintEntry[],
  faultZone?: string,
): boolean {
  const inZone = faultZone === undefined || alert.zone === faultZone;
  return footprint.some(
    ({ rule, service, journey, confined }) =>
      rule === alert.rule &&
      service === alert.service &&
      (journey === undefined || alert.journey === undefined || journey === alert.journey) &&
      (inZone || !confined),
  );
}

/** The alert fired between injection and deadline, is not noise, and is in the fault's footprint or on its target. */
export function couldExplain(fault: FaultExtent, alert: AlertExtent): boolean {
  if (alert.noise || alert.atMs > fault.deadlineMs || alert.resolvedMs <= fault.atMs) return false;
  return isTargetOf(fault, alert.service) || raises(fault, alert);
}

function raises({ footprint, zone }: FaultExtent, alert: AlertExtent): boolean {
  return inFootprint(alert, footprint, zone);
}

function overlap(one: FaultExtent, other: FaultExtent): boolean {
  return one.atMs <= other.deadlineMs && other.atMs <= one.deadlineMs;
}

/**
 * Which of a run's faults explain which of its alerts. It does not depend on what the agent reported. A fault explains an
 * alert that is only on its target, and not in its footprint, unless a fault that overlaps it raises that alert.
 */
export class Attribution<Fault extends FaultExtent, Alert extends AlertExtent> {
  readonly #alertsByFault = new Map<Fault, Alert[]>();
  readonly #faultsByAlert = new Map<Alert, Fault[]>();

  constructor(faults: readonly Fault[], alerts: readonly Alert[]) {
    const spans = new Spans(
      alerts,
      ({ atMs }) => atMs,
      ({ resolvedMs }) => resolvedMs,
    );
    const possible = faults.map((fault) => ({
      fault,
      alerts: spans.during(fault.atMs, fault.deadlineMs).filter((alert) => couldExplain(fault, alert)),
    }));
    const raisers = new Map<Alert, Fault[]>();
    for (const { fault, alerts } of possible)
      for (const alert of alerts) if (raises(fault, alert)) obtain(raisers, alert, () => []).push(fault);
    for (const { fault, alerts } of possible) {
      const explained = alerts.filter(
        (alert) => raises(fault, alert) || !raisers.get(alert)?.some((other) => overlap(fault, other)),
      );
      this.#alertsByFault.set(fault, explained);
      for (const alert of explained) obtain(this.#faultsByAlert, alert, () => []).push(fault);
    }
  }

  explainedBy(fault: Fault): readonly Alert[] {
    return this.#alertsByFault.get(fault) ?? [];
  }

  faultsExplaining(alert: Alert): readonly Fault[] {
    return this.#faultsByAlert.get(alert) ?? [];
  }

  /**
   * The alerts of its footprint that the fault explains, of those that had fired by `firedByMs`. An alert that an
   * overlapping fault raises on its own target is left to that fault. Otherwise one incident for each service would
   * complete a cascade for free wherever the callers have faults too, and overlap would raise the score.
   */
  symptoms(fault: Fault, firedByMs = Infinity): Alert[] {
    const onOtherTarget = (alert: Alert): boolean =>
      !isTargetOf(fault, alert.service) &&
      this.faultsExplaining(alert).some((other) => isTargetOf(other, alert.service) && overlap(fault, other));
    return this.explainedBy(fault).filter(
      (alert) => alert.atMs <= firedByMs && raises(fault, alert) && !onOtherTarget(alert),
    );
  }

  /** The symptoms that began after the injection, and are in the footprint of no other fault that explains them. */
  exclusiveAlerts(fault: Fault, firedByMs = Infinity): Alert[] {
    return this.symptoms(fault, firedByMs).filter(
      (alert) =>
        alert.atMs >= fault.atMs &&
        this.faultsExplaining(alert).every((other) => other === fault || !raises(other, alert)),
    );
  }
}
