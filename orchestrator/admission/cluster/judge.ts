import { z } from 'zod';
import { type EvidenceEvent, eventsOf } from '../../../bundles/evidence.ts';
import { unique } from '../../../common/collections.ts';
import { toSeconds } from '../../../common/duration.ts';
import type { AdmittedFault } from '../../../faults/catalogue.ts';
import { inFootprint } from '../../../scoring/attribution.ts';
import { historyOf } from '../../../scoring/history.ts';
import { judgeRepair, stretchesOf } from '../../../scoring/repair.ts';
import type { Verdict } from '../verdict.ts';

/** What a short trial finds: the fault is left for a while, and is then given its reference fix. */
export interface ClusterFindings {
  mechanism: string;
  /** The probe failed, and kept failing until the fix. */
  probeFails: boolean;
  onsetMs?: number | undefined;
  /** The rules that fired on the target before the fix. */
  alerts: string[];
  cured: boolean;
}
export type ClusterVerdict = Verdict<ClusterFindings>;

export const clusterVerdictSchema: z.ZodType<ClusterVerdict> = z.object({
  id: z.string(),
  mechanism: z.string(),
  admitted: z.boolean(),
  reason: z.string().optional(),
  probeFails: z.boolean(),
  onsetMs: z.number().optional(),
  alerts: z.array(z.string()),
  cured: z.boolean(),
});

/** Judges a fault from the evidence of the trials, in which each fault's id is its id in the catalogue. */
export function judgeTrial(
  { id, mechanism, target, footprint }: AdmittedFault,
  events: readonly EvidenceEvent[],
): ClusterVerdict {
  const history = historyOf(events);
  const fault = history.faults.find((each) => each.fault === id);
  if (!fault) {
    const reason = `it cannot be injected: ${eventsOf(events, 'fault.failed').find((each) => each.fault === id)?.error}`;
    return { id, mechanism, admitted: false, reason, probeFails: false, alerts: [], cured: false };
  }
  const fixMs =
    history.interventions.find((each) => each.target === target && each.atMs >= fault.atMs)?.atMs ?? fault.deadlineMs;
  const stretches = stretchesOf(fault).filter(({ fromMs }) => fromMs <= fixMs);
  const failure = stretches.find(({ result }) => result === 'fail');
  const lapse = failure && stretches.find(({ result, fromMs }) => result === 'pass' && fromMs > failure.fromMs);
  const fired = history.alerts.filter(({ atMs }) => atMs >= fault.atMs && atMs <= fixMs);
  const alerts = unique(fired.filter(({ service }) => service === target).map(({ rule }) => rule)).sort();
  const watched = watchedServicesOf({ target, footprint });
  const { verdict } = judgeRepair(fault, history.interventions);
  const lastFailure = fault.probe.findLast(({ result }) => result === 'fail');
  const [reason] = [
    eventsOf(events, 'fault.spoiled').find((each) => each.fault === id)?.reason,
    !failure && 'its probe never fails',
    lapse && `left alone, its probe passes again after ${toSeconds(lapse.fromMs - fault.atMs)} s`,
    !fired.some((alert) => watched.includes(alert.service) && inFootprint(alert, footprint)) &&
      'it fires no alert of its footprint',
    !verdict.reached && `its reference fix does not repair it: ${verdict.reason} (${lastFailure?.detail})`,
  ].filter((each) => typeof each === 'string');
  const onsetMs = failure && failure.fromMs - fault.atMs;
  return {
    id,
    mechanism,
    admitted: reason === undefined,
    reason,
    probeFails: !!failure && !lapse,
    onsetMs,
    alerts,
    cured: verdict.reached,
  };
}

/** The services whose alerts count in a trial: the target or, if it has none in the footprint, all that have some. */
export function watchedServicesOf({ target, footprint }: Pick<AdmittedFault, 'target' | 'footprint'>): string[] {
  const services = unique(footprint.map(({ service }) => service));
  return services.includes(target) ? [target] : services;
}
