import { PIPELINE_MS } from '../../../changes/pipeline.ts';
import { MINUTE, SECOND } from '../../../common/duration.ts';
import type { AdmittedFault } from '../../../faults/catalogue.ts';
import { planAt } from '../../../schedules/place.ts';
import { type PlannedFault, STEP_OF_A_FIX_MS } from '../../../schedules/schedule.ts';

/** Trials start, and their fixes are sent, at multiples of this. */
export const STEP_MS = 5 * SECOND;
/** The fix comes this long after the fault's recorded onset, and after its recorded first alert. */
const UNREPAIRED_MS = { afterOnset: MINUTE, afterAlert: 30 * SECOND };
/** On a small cluster, two rollouts at once slow every service of a node, which raises alerts that no fault explains. */
const ROLLOUT_GAP_MS = 20 * SECOND;

export interface TrialPlan extends PlannedFault {
  /** When the trial may start new pods: for the fault, and for the last step of its fix. */
  rolloutsAtMs: number[];
}

/** The times of a trial that starts now. */
export function planTrial(fault: AdmittedFault, nowMs: number): TrialPlan {
  const atMs = Math.ceil((nowMs + (fault.dormancy?.leadMs ?? 0)) / STEP_MS) * STEP_MS;
  const unrepairedMs =
    Math.max(fault.onsetMs + UNREPAIRED_MS.afterOnset, fault.firstAlertMs + UNREPAIRED_MS.afterAlert) +
    (fault.residue ? STEP_OF_A_FIX_MS : 0);
  const planned = planAt({ fault, lifetimeMs: (Math.ceil(unrepairedMs / STEP_MS) + 1) * STEP_MS }, atMs, 0);
  const fixedMs = planned.deadlineMs - STEP_MS + (fault.family === 'chaos' ? 0 : PIPELINE_MS);
  return { ...planned, id: fault.id, rolloutsAtMs: [planned.plantAtMs ?? atMs, atMs, fixedMs] };
}

export function rolloutsCollide(a: TrialPlan, b: TrialPlan): boolean {
  return a.rolloutsAtMs.some((one) => b.rolloutsAtMs.some((other) => Math.abs(one - other) < ROLLOUT_GAP_MS));
}
