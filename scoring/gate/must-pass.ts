import { plural } from '../../common/plural.ts';
import { outcomeOf } from '../compare/diff.ts';
import type { Run } from '../compare/runs.ts';
import { STAGE_NOUNS, STAGES } from '../funnel.ts';
import { type Answer, type Check, worstAnswer } from './check.ts';

/** One fault of a must-pass file. */
export interface RequiredFault {
  app: string;
  seed: number;
  id: string;
  /** Such as `wedged-pod on cart`. Null if the recorded run never injected it. */
  what: string | null;
}

export interface MustPassResult extends RequiredFault {
  answer: Answer;
  reason: string;
  /** The run or the rerun that the answer rests on. */
  bundle: string | null;
}

/** The fault must be won in more than half of the runs that judged it. `otherwise` says why none did. */
export function judgeRequired(fault: RequiredFault, runs: readonly Run[], otherwise: string): MustPassResult {
  const outcome = outcomeOf(fault.id, runs);
  if (!outcome) return { ...fault, answer: 'inconclusive', reason: otherwise, bundle: runs[0]?.result.bundle ?? null };
  const { stages, wins, bundle, reason } = outcome;
  const missed = STAGES[stages];
  const share = outcome.runs > 1 ? ` (${wins} of ${outcome.runs} runs won)` : '';
  return missed
    ? { ...fault, answer: 'no-go', reason: `lost at ${STAGE_NOUNS[missed]}${share}: ${reason}`, bundle }
    : { ...fault, answer: 'go', reason: `won${share}`, bundle };
}

/** Each fault is a fixed case and no sample, so one loss is a no-go. */
export function checkMustPass(results: readonly MustPassResult[]): Check {
  const count = (answer: Answer): number => results.filter((result) => result.answer === answer).length;
  const unjudged = count('inconclusive') > 0 ? `, ${count('inconclusive')} not judged` : '';
  return {
    name: 'must-pass',
    answer: worstAnswer(results),
    reason: `of ${plural(results.length, 'fault')}, ${count('go')} won, ${count('no-go')} lost${unjudged}`,
  };
}
