import { sum, unique } from '../common/collections.ts';

const EPOCHS = 60;
const RATE = 0.02;
const DECAY = 0.01;

export interface Example {
  features: readonly string[];
  label: boolean;
}

/** Logistic regression on sets of features. It gives a function that scores a set. */
function train(examples: readonly Example[]): (features: readonly string[]) => number {
  const indexes = new Map(unique(examples.flatMap(({ features }) => features)).map((name, index) => [name, index]));
  const known = (features: readonly string[]): number[] => features.flatMap((name) => indexes.get(name) ?? []);
  const weights = new Float64Array(indexes.size);
  const score = (present: readonly number[]): number => present.reduce((total, at) => total + (weights[at] ?? 0), 0);
  const rows = examples.map(({ features, label }) => ({ present: known(features), label }));
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { present, label } of rows) {
      const error = Number(label) - 1 / (1 + Math.exp(-score(present)));
      for (const at of present) {
        const weight = weights[at] ?? 0;
        weights[at] = weight + (RATE * (error - DECAY * weight)) / (1 + epoch / 5);
      }
    }
  }
  return (features) => score(known(features));
}

/** For each fold, the chance that a positive in it outscores a negative, by a model trained on the other folds. */
export function heldOutAucs(folds: readonly (readonly Example[])[]): number[] {
  return folds.map((fold) => {
    const score = train(folds.filter((other) => other !== fold).flat());
    const scoresOf = (wanted: boolean): number[] =>
      fold.flatMap(({ features, label }) => (label === wanted ? score(features) : []));
    const [positives, negatives] = [scoresOf(true), scoresOf(false)];
    const wins = sum(positives.flatMap((one) => negatives.map((other) => (Math.sign(one - other) + 1) / 2)));
    return wins / (positives.length * negatives.length);
  });
}
