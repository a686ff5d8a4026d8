import { expect, test } from 'vitest';
import { separabilityOf } from '../../bench/noise/separability.ts';

const runOf = (app, noiseValue) => [
  { type: 'run.started', app },
  ...[true, false, false, false].map((noise) => ({
    type: 'alert.fired',
    rule: 'HighCpu',
    value: noise ? noiseValue : 1,
    noise,
  })),
];

test('noise is told by a value of its own, and not if it has the values of faults', () => {
  expect(separabilityOf([runOf('shop', 0.75), runOf('rail', 0.75), runOf('shop', 0.75)])).toEqual([
    { app: 'shop', runs: 2, alerts: 8, noiseShare: 0.25, auc: 1 },
    { app: 'rail', runs: 1, alerts: 4, noiseShare: 0.25, auc: 1 },
  ]);
  expect(separabilityOf([runOf('shop', 1), runOf('rail', 1)]).map(({ auc }) => auc)).toEqual([0.5, 0.5]);
});

test('runs that cannot be measured are refused', () => {
  expect(() => separabilityOf([runOf('shop', 1)])).toThrow('runs of at least two');
  expect(() => separabilityOf([runOf('shop', 1), runOf('rail', 1).slice(0, 2)])).toThrow('rail need both');
});
