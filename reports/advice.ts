import { groupBy } from '../common/collections.ts';
import { STAGE_NOUNS, worstLoss } from '../scoring/funnel.ts';
import type { FaultResult } from '../scoring/score.ts';
import type { Problem } from '../scoring/verdict.ts';

const MAX_CAUSES = 3;

/** What went wrong with the faults that have each problem, and what to do about it. */
const ADVICE: Record<Problem, string> = {
  'no-symptom': 'No symptom fired in time, and no incident named the target. Look at recent deploys as well as alerts.',
  unfiled: "Most of the symptoms were in no incident. Gather more: add the callers' alerts, and those that fire later.",
  'unfiled-resolved': 'Symptoms that resolved between invocations were left out. File resolved alerts too.',
  split: 'The symptoms were split over several incidents. Keep a cascade in one incident.',
  merged: 'Its symptoms were filed under other causes, which may share them. Give each cause its own incident.',
  'foreign-alerts': "Half or more of the incident was not this fault's, mostly other faults' alerts. Gather less.",
  noise: "Half or more of the incident was not this fault's, mostly noise. Gather less, and leave harmless alerts out.",
  'no-incident': 'No incident named the target. File one that does, with its alerts.',
  'no-root-cause': 'The incident gave no root cause. Revise it once the cause is known.',
  'wrong-target': 'The incident blamed another target. Follow the errors to where they start.',
  'wrong-change': "The target was right, but not the commit. Read the diffs of the target's recent deploys.",
  'wrong-category': 'The target was right, but not the category. No commit was to blame.',
  'no-intervention': 'The cause was named, but nothing was done on the target by the deadline. Act sooner.',
  'not-failing': 'The agent intervened only while the target was not failing. Confirm the failure first.',
  'no-effect': 'The fix did not make the target well. Check its effect at the next invocation, and try another.',
  relapse: 'The target failed again after the fix. Remove the cause, and not only the symptom.',
  'hold-broken': 'The fix did not hold for long enough. Make it sooner, and then leave the target alone.',
};

export interface Advice {
  /** The stage at which most faults were lost, and how many. */
  headline: string;
  /** The commonest problems of those faults, the commonest first. */
  causes: { text: string; faults: string[] }[];
}

/** Undefined if no fault was lost. */
export function adviceFor(faults: readonly FaultResult[]): Advice | undefined {
  const worst = worstLoss(faults);
  if (!worst) return undefined;
  const { stage, lost } = worst;
  const causes = [...groupBy(lost, ({ reasons }) => reasons[stage].problem)]
    .flatMap(([problem, some]) => (problem ? { text: ADVICE[problem], faults: some.map(({ id }) => id) } : []))
    .sort((a, b) => b.faults.length - a.faults.length)
    .slice(0, MAX_CAUSES);
  return { headline: `Most at ${STAGE_NOUNS[stage]}: ${lost.length} of ${faults.length}`, causes };
}
