import { expect, test } from 'vitest';
import { fisher, wilson } from '../../scoring/proportions.ts';
import { mentions } from '../../scoring/tasks/drill.ts';
import { marksOf, rewardOf } from '../../scoring/tasks/marks.ts';

const solved = {
  coverage: 1,
  rootCause: true,
  fixCarriedOut: true,
  success: true,
  rejectedResolution: false,
  budget: 8,
  invalidActions: 0,
  repeatedInvalidActions: 0,
  wrongFixes: 0,
  unrelatedRestarts: 0,
  uselessRepeats: 0,
};

test.each([
  ['three reads, fix, resolve', { steps: 5 }, 0.9375],
  ['fix, resolve', { steps: 2, coverage: 0 }, 0.775],
  ['three reads, a wrong restart, fix, resolve', { steps: 6, wrongFixes: 1, unrelatedRestarts: 1 }, 0.675],
  ['an invalid action twice', { steps: 8, invalidActions: 2, repeatedInvalidActions: 1 }, 0.75],
  ['a useless repeat', { steps: 8, uselessRepeats: 1 }, 0.85],
  ['a rejected resolution', { steps: 4, success: false, fixCarriedOut: false, rejectedResolution: true }, 0.25],
  ['more lost than earned', { steps: 8, wrongFixes: 7 }, 0],
])("SRE-Zero's reward for %s", (_, play, reward) => {
  expect(rewardOf({ ...solved, ...play })).toBe(reward);
});

test.each([
  ['random', 0, 0.3 / 55, 8 / 165, 15 / 171, 171 / 55, 5.7],
  ['the scripted expert', 1, 10.35 / 11, 1, 0, 52 / 11, 93.2],
  ['plain prompting', 2 / 11, 2.391 / 11, 44 / 66, 0, 72 / 11, 31.4],
  ['ReAct', 5 / 11, 5.619 / 11, 49 / 66, 0, 66 / 11, 52.1],
])("SRE-Zero's marks for %s", (_, success, reward, coverage, invalidRate, steps, marks) => {
  expect(marksOf({ success, reward, coverage, invalidRate, steps })).toBe(marks);
});

test.each([
  [18, 27, 0.478248, 0.813567],
  [21, 27, 0.592431, 0.893928],
  [0, 17, 0, 0.184318],
  [17, 17, 0.815682, 1],
])("Wilson's interval for %i of %i", (passed, of, low, high) => {
  expect(wilson({ passed, of })).toEqual({ low, high });
});

test.each([
  [6, 54, 0, 54, 0.026994],
  [6, 12, 0, 12, 0.01373],
  [19, 24, 22, 24, 0.415801],
  [3, 5, 3, 5, 1],
])("Fisher's test of %i/%i against %i/%i", (a, ofA, b, ofB, p) => {
  expect(fisher({ passed: a, of: ofA }, { passed: b, of: ofB })).toBeCloseTo(p, 6);
});

test.each([
  ['The **CPU**\nlimit', 'cpu limit', true],
  ['a limit of 64MiB.', '64', true],
  ['a limit of 640 MiB', '64', false],
  ['a limit of 0.64 MiB', '64', false],
  ['it fails to resolve names', 'resol', true],
  ['there is no room', 'OOM', false],
])('whether "%s" mentions "%s"', (answer, phrase, found) => {
  expect(mentions(answer, phrase)).toBe(found);
});
