import { expect, test } from 'vitest';
import { chanceOfCode } from '../../changes/commit-mix.ts';
import { codeShareOf } from '../../schedules/background.ts';

const commits = (count, path, fields) => Array(count).fill({ trusted: true, paths: [path], ...fields });
const chanceAfter = (...lists) => chanceOfCode({ deploys: [{ commits: lists.flat() }] }, 0.8);

test('the next harmless commit makes up for a lack or a surplus of code', () => {
  expect(chanceAfter(commits(8, 'index.js'), commits(2, 'config.yaml'))).toBeCloseTo(0.8);
  expect(chanceAfter(commits(5, 'index.js'), commits(5, 'config.yaml'))).toBe(1);
  expect(chanceAfter(commits(30, 'index.js'))).toBeCloseTo(0.3);
});

test("reverts and the agent's commits do not count", () => {
  expect(chanceAfter(commits(9, 'index.js', { reverts: 'c1' }), commits(9, 'index.js', { trusted: false }))).toBe(0.8);
});

test("the share of code follows a long schedule's faults, and says little of a short one's", () => {
  const faults = (count, family) => Array(count).fill({ fault: { family }, target: 'cart', atMs: 0 });
  expect(codeShareOf([...faults(90, 'code'), ...faults(10, 'config'), ...faults(50, 'chaos')])).toBeCloseTo(0.9, 1);
  expect(codeShareOf([...faults(50, 'code'), ...faults(50, 'config')])).toBeCloseTo(0.5, 1);
  expect(codeShareOf(faults(1, 'config'))).toBeGreaterThan(0.5);
});
