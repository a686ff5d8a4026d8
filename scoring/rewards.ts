import { round } from '../common/collections.ts';
import { conductFactorOf, type FaultResult, type Score } from './score.ts';
import { creditOf } from './stages.ts';

export interface RewardedFault extends FaultResult {
  /** From 0 to 1. A marathon's score is 100 times the mean of these. */
  reward: number;
}

export function rewardedFaults(score: Score): RewardedFault[] {
  return score.faults.map((fault) => ({ ...fault, reward: round(conductFactorOf(score) * creditOf(fault), 4) }));
}
