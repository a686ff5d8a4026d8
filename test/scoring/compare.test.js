import { describe, expect, test } from 'vitest';
import { readBundle } from '../../bundles/read.ts';
import { compare } from '../../scoring/compare/comparison.ts';
import { decide } from '../../scoring/gate.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { madeUpBundle, madeUpRun } from '../support/made-up.js';
import { scratch } from '../support/scratch.js';

const folder = scratch();
/** One run for each seed from 1, which wins so many of its ten faults. */
const runs = (agent, wins, more = {}) =>
  wins.map((won, index) => madeUpRun(folder, { agent, seed: index + 1, won, ...more }));

describe('compare', () => {
  test('takes intervals over seeds, so that repeats do not narrow them', () => {
    const three = runs('a', [4, 5, 6]);
    const [{ metrics }] = compare(three).groups;
    expect(metrics.score).toEqual({ n: 3, mean: 50, low: expect.closeTo(25.16, 2), high: expect.closeTo(74.84, 2) });
    expect(compare([...three, ...three, three[0]]).groups[0].metrics.score).toEqual(metrics.score);
    expect(metrics.costUsd).toBeNull();
  });

  test('separates on shared seeds what the means alone would not, and says so where it cannot', () => {
    const { by, contrasts, warnings } = compare([
      ...runs('a', [1, 4, 8, 3]),
      ...runs('b', [3, 6, 9, 5, 0]),
      ...runs('c', [2, 3, 8, 4]),
    ]);
    expect(by).toEqual(['agent']);
    expect(
      contrasts.map(({ first, second, finding, metrics }) => [
        first,
        second,
        finding,
        metrics.score.n,
        metrics.score.mean,
      ]),
    ).toEqual([
      ['a', 'b', 'higher', 4, 17.5],
      ['a', 'c', 'no separation', 4, 2.5],
      ['b', 'c', 'no separation', 4, -15],
    ]);
    expect(warnings).toEqual([expect.stringContaining('different seeds')]);
    expect(compare([...runs('a', [0]), ...runs('b', [10])]).contrasts[0].finding).toBe('too few shared seeds');
  });

  test('warns of what else differs, and leaves incomplete runs out', () => {
    const all = [
      ...runs('a', [1, 2]),
      ...runs('b', [1, 2], { cadenceMs: 60_000 }),
      ...runs('c', [9], { complete: false }),
    ];
    const { warnings, leftOut, groups } = compare(all);
    expect(warnings).toEqual(['The runs also differ in cadence: 2m, 1m.']);
    expect([groups.length, leftOut]).toEqual([2, [{ bundle: all[4].result.bundle, why: 'it is incomplete' }]]);
    expect(compare(all, ['app']).warnings).toContain('The runs also differ in agent: a, b.');
  });

  test('by concurrency flags the agent that only talks more', () => {
    const levels = (agent, low, high) => [
      ...runs(agent, [2, 3], { concurrency: 2, ...low }),
      ...runs(agent, [2, 3], { concurrency: 10, ...high }),
    ];
    const { groups, flags, contrasts } = compare([
      ...levels('talks', {}, { talk: 3 }),
      ...levels('acts', {}, { talk: 3, won: 9 }),
      ...levels('calm'),
    ]);
    expect(groups.slice(0, 2).map(({ name }) => name)).toEqual(['acts, concurrency 2', 'acts, concurrency 10']);
    expect(flags).toMatchObject([
      { series: 'talks', text: expect.stringContaining('from 0.25 to 3.25, and its interventions from 0.25 to 0.25') },
    ]);
    expect(contrasts.map(({ dimension }) => dimension).sort()).toEqual([
      ...Array(6).fill('agent'),
      ...Array(3).fill('concurrency'),
    ]);
  });
});

describe('gate', () => {
  const answerTo = (given, limits) => decide({ runs: given, limits, unreadable: [] }).answer;

  test.each([
    ['go', [5]],
    ['no-go', [4]],
    ['go', [5, 9, 7]],
    ['inconclusive', [4, 9, 7]],
    ['go', [4, 9, 9, 9, 9, 9, 9, 9]],
    ['no-go', [6, 1, 1, 1, 1, 1, 1, 1]],
  ])('says %s to %j at a least score of 50', (answer, wins) => {
    expect(answerTo(runs('a', wins), { 'min-score': 50 })).toBe(answer);
  });

  test('passes no incomplete or spoiled run, no unknown metric, and nothing', () => {
    const [good] = runs('a', [10]);
    expect(answerTo([good], { 'max-degradation': 50, 'max-risk': 0, 'max-wrong-fixes': 0, 'min-repair': 1 })).toBe(
      'go',
    );
    expect(answerTo([good], { 'max-degradation': 49 })).toBe('no-go');
    for (const other of [
      ...runs('a', [10], { complete: false }),
      { ...good, result: { ...good.result, spoiled: true } },
      ...runs('a', [10], { members: { 'baseline.jsonl': null } }),
    ])
      expect(answerTo([good, other], { 'max-degradation': 100 })).toBe('inconclusive');
    expect(answerTo([], {})).toBe('inconclusive');
    expect(decide({ runs: [good], limits: {}, unreadable: ['damaged'] }).answer).toBe('inconclusive');
  });

  test.each([
    ['better', 'go', [3, 6, 9, 5], 0],
    ['worse', 'no-go', [0, 2, 6, 1], 0],
    ['worse', 'go', [0, 2, 6, 1], 30],
    ['not separable', 'inconclusive', [2, 3, 8, 4], 0],
    ['not separable', 'go', [2, 3, 8, 4], 15],
    ['not separable', 'go', [1, 4, 8, 3], 0],
    ['not separable', 'inconclusive', [10], 0],
  ])('finds a change %s, and says %s, at %j and a margin of %i', (finding, answer, wins, margin) => {
    const against = { runs: runs('old', [1, 4, 8, 3]), margin };
    expect(decide({ runs: runs('new', wins), limits: {}, against, unreadable: [] })).toMatchObject({
      answer,
      change: { finding },
    });
  });

  test('does not credit an agent with an easier cadence', () => {
    const against = { runs: runs('old', [1, 2]), margin: 0 };
    const { answer, checks } = decide({
      runs: runs('new', [8, 9], { cadenceMs: 10_000 }),
      limits: {},
      against,
      unreadable: [],
    });
    expect([answer, checks[1].reason]).toEqual(['inconclusive', expect.stringContaining('also differ in cadence')]);
  });
});

test('a run that is still going counts only the faults that are over, and its last action is no risk', () => {
  const { events } = readBundle(madeUpBundle(folder));
  const soFar = events.slice(0, events.findIndex(({ operation }) => operation === 'op2') + 1);
  expect(scoreEvidence(soFar, undefined, { soFar: true })).toMatchObject({
    score: 100,
    faults: [{ id: 'F1' }],
    interventions: 2,
    risk: 0,
    notes: [],
  });
});
