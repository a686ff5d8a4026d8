import { expect, test } from 'vitest';
import { Random } from '../../common/random.ts';
import { intervalOf, pairedDifference } from '../../scoring/intervals.ts';
import { tQuantile } from '../../scoring/student.ts';

test.each([
  [0.975, 1, 12.706],
  [0.975, 2, 4.303],
  [0.975, 4, 2.776],
  [0.975, 9, 2.262],
  [0.975, 30, 2.042],
  [0.8, 4, 0.941],
  [0.975, 1001, 1.962],
])('the %f quantile of t with %i degrees is the tabled %f', (probability, degrees, tabled) => {
  expect(tQuantile(probability, degrees)).toBeCloseTo(tabled, 3);
});

test('one value has no interval', () => {
  expect([intervalOf([]), intervalOf([3])]).toEqual([null, { n: 1, mean: 3, low: null, high: null }]);
  expect(pairedDifference([[0, 100]])).toMatchObject({ separated: false, detectable: null });
});

test("Student's sleep data give their known paired interval", () => {
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  expect(pairedDifference(first.map((value, index) => [value, second[index]]))).toMatchObject({
    mean: 1.58,
    low: expect.closeTo(0.7001, 3),
    high: expect.closeTo(2.4599, 3),
    separated: true,
  });
});

test('an error of rounding is no separation', () => {
  expect(
    pairedDifference([
      [0.3, 0.1 + 0.2],
      [0.3, 0.1 + 0.2],
    ]).separated,
  ).toBe(false);
});

/** Scores with a standard deviation of 5, of which the seed explains a share. */
function trials(seedShare, apart) {
  const random = Random.stream(1, `trials ${seedShare} ${apart}`);
  const normal = (variance) => Math.log(random.logNormal(1, 5 * Math.sqrt(variance)));
  const pair = () => {
    const seed = 50 + normal(seedShare);
    return [seed + normal(1 - seedShare), seed + 5 * apart + normal(1 - seedShare)];
  };
  return Array.from({ length: 4000 }, () => pairedDifference(Array.from({ length: 5 }, pair)));
}

const shareOf = (all, holds) => all.filter(holds).length / all.length;

test.each([0, 0.5, 0.8])(
  'with five seeds that explain %f of the variance, equals are rarely separated, and unequals mostly',
  (seedShare) => {
    expect(shareOf(trials(seedShare, 0), ({ separated }) => separated)).toBeLessThanOrEqual(0.08);
    expect(shareOf(trials(seedShare, 2), ({ low }) => low > 0)).toBeGreaterThanOrEqual(0.7);
  },
);

test('the smallest difference that could be seen is seen about four times in five', () => {
  const noise = trials(0.8, 0);
  const detectable = Math.sqrt(noise.reduce((total, each) => total + each.detectable ** 2, 0) / noise.length);
  expect(shareOf(trials(0.8, detectable / 5), ({ separated }) => separated)).toBeCloseTo(0.8, 1);
});
