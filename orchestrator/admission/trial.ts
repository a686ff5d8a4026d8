import { z } from 'zod';
import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import { unique } from '../../common/collections.ts';
import { toSeconds } from '../../common/duration.ts';
import type { AdmittedFault } from '../../faults/catalogue.ts';
import { inFootprint } from '../../scoring/attribution.ts';
import { historyOf } from '../../scoring/history.ts';
import { judgeRepair, stretchesOf } from '../../scoring/repair.ts';

/** What became of a fault that was left for a short while and then given its reference fix. */
export const trialSchema = z.object({
  id: z.string(),
  mechanism: z.string(),
  admitted: z.boolean(),
  reason: z.string().optional(),
  /** It failed, and went on failing until the fix. */
  probeFails: z.boolean(),
  onsetMs: z.number().optional(),
  /** The rules that fired on the target before the fix. */
  alerts: z.array(z.string()),
  cured: z.boolean(),
});
export type Trial = z.infer<typeof trialSchema>;

/** In a trial a fault goes by its id in the catalogue. */
export function judgeTrial(
  { id, mechanism, target, footprint }: AdmittedFault,
  events: readonly EvidenceEvent[],
): Trial {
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
  const witnesses = witnessesOf({ target, footprint });
  const { verdict } = judgeRepair(fault, history.interventions);
  const [reason] = [
    !failure && 'its probe never fails',
    lapse && `left alone, its probe passes again after ${toSeconds(lapse.fromMs - fault.atMs)} s`,
    !fired.some((alert) => witnesses.includes(alert.service) && inFootprint(alert, footprint)) &&
      'it fires no alert of its footprint',
    !verdict.reached && `its reference fix does not repair it: ${verdict.reason}`,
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

/** Where a trial looks for alerts: on the target or, if the fault raises none there, wherever it does. */
export function witnessesOf({ target, footprint }: Pick<AdmittedFault, 'target' | 'footprint'>): string[] {
  const services = unique(footprint.map(({ service }) => service));
  return services.includes(target) ? [target] : services;
}
