/** Simulates two agents on five shared seeds, and prints how often their difference is called real. */
import { Random } from '../common/random.ts';
import { table } from '../reports/text.ts';
import { type Difference, pairedDifference } from '../scoring/intervals.ts';

const TRIALS = 100_000;
const SEEDS = 5;

/** Scores are normal with a standard deviation of 1, and the seed explains `seedShare` of their variance. */
function rate(seedShare: number, apart: number, counts: (difference: Difference) => boolean): string {
  const random = Random.stream(1, `separation ${seedShare} ${apart}`);
  const normal = (variance: number): number => Math.log(random.logNormal(1, Math.sqrt(variance)));
  const pair = (): [number, number] => {
    const seed = normal(seedShare);
    return [seed + normal(1 - seedShare), seed + apart + normal(1 - seedShare)];
  };
  const trials = Array.from({ length: TRIALS }, () => pairedDifference(Array.from({ length: SEEDS }, pair)));
  return `${((100 * trials.filter((each) => each && counts(each)).length) / TRIALS).toFixed(1)}%`;
}

const rows = [0, 0.5, 0.8].map((share) => [
  String(share),
  rate(share, 0, ({ separated }) => separated),
  rate(share, 2, ({ separated, mean }) => separated && mean > 0),
]);
console.log(
  table([["the seed's share of the variance", 'equal', 'two standard deviations apart'], ...rows]).join('\n'),
);
