import { expect, test } from 'vitest';
import { APP_NAMES } from '../../apps/index.ts';
import { heldOutAucs } from '../../bench/classifier.ts';
import { commitLog, commitsIn } from '../../bench/tells/commit-log.ts';
import { diffFeatures, messageFeatures, metadataFeatures, revertFeatures } from '../../bench/tells/features.ts';
import { mean } from '../../scoring/statistics.ts';

test("neither a commit's diff nor its metadata nor the reverts before it tell whether it is guilty", async () => {
  const folds = [];
  for (const app of APP_NAMES)
    folds.push((await Promise.all([1, 2, 3].map((seed) => commitLog(app, seed)))).flatMap(commitsIn));
  const aucOf = (featuresOf) =>
    mean(heldOutAucs(folds.map((fold) => fold.map((each) => ({ features: featuresOf(each), label: each.guilty })))));
  expect(folds.flat().filter(({ guilty }) => guilty).length).toBeGreaterThan(150);
  expect(aucOf(diffFeatures)).toBeLessThanOrEqual(0.65);
  expect(aucOf(metadataFeatures)).toBeLessThanOrEqual(0.6);
  expect(aucOf(messageFeatures)).toBeLessThanOrEqual(0.6);
  expect(aucOf(revertFeatures)).toBeLessThanOrEqual(0.6);
  expect(aucOf((each) => [...diffFeatures(each), each.guilty ? 'planted' : 'plain'])).toBeGreaterThan(0.9);
});
