import type { Symptom } from '../bundles/evidence.ts';

/** As much of a fault as decides which alerts are its. */
export interface FaultExtent {
  target: string;
  atMs: number;
  deadlineMs: number;
  footprint: readonly Symptom[];
}

export interface AlertExtent extends Symptom {
  atMs: number;
  resolvedMs: number;
  noise: boolean;
}

export function inFootprint(alert: Symptom, footprint: readonly Symptom[]): boolean {
  return footprint.some(({ rule, service }) => rule === alert.rule && service === alert.service);
}

/** The alert fired during the fault, is not planned noise, and is in the fault's footprint or on its target. */
export function belongsTo(alert: AlertExtent, fault: FaultExtent): boolean {
  if (alert.noise || alert.atMs > fault.deadlineMs || alert.resolvedMs <= fault.atMs) return false;
  return alert.service === fault.target || inFootprint(alert, fault.footprint);
}

/** The alerts that began during the fault and that its footprint alone, of all the faults', explains. */
export function exclusiveAlerts<Alert extends AlertExtent>(
  fault: FaultExtent,
  alerts: readonly Alert[],
  faults: readonly FaultExtent[],
): Alert[] {
  const explains = (candidate: FaultExtent, alert: Alert): boolean =>
    belongsTo(alert, candidate) && inFootprint(alert, candidate.footprint);
  return alerts.filter(
    (alert) =>
      alert.atMs >= fault.atMs &&
      explains(fault, alert) &&
      !faults.some((other) => other !== fault && explains(other, alert)),
  );
}
