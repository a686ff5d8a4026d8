import { describe, expect, test } from 'vitest';
import { degradationPct } from '../../scoring/impact.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { concurrencyOf, median } from '../../scoring/statistics.ts';
import { evidenceOf } from '../support/history.js';

const slots = Array.from({ length: 7 }, (_, index) => ({ start: 120 * index, end: 120 * index + 110 }));
const fault = (id, target, more) => ({
  id,
  target,
  cause: 'commit:c1',
  injected: 0,
  deadline: 600,
  onset: 30,
  footprint: [`errors/${target}`, 'errors/web'],
  ...more,
});
const alert = (id, service, fired = 60) => ({
  id,
  rule: 'errors',
  service,
  zone: 'a',
  fired,
  resolved: 640,
  noise: false,
});
const report = (t, incident, alerts, target, cause = 'commit:c1') => ({
  t,
  incident,
  alerts,
  rootCause: target && { target, cause },
});
const rollback = (t, target = 'cart') => ({ t, target, action: 'rollback' });
const probe = (...stretches) => ({ F1: stretches.map(([from, to, result]) => ({ from, to, result })) });
const repaired = probe([30, 200, 'fail'], [200, 600, 'pass']);

const score = (history) =>
  scoreEvidence(
    evidenceOf({ faults: [fault('F1', 'cart')], alerts: [alert('A1', 'cart')], invocations: slots, ...history }),
  );

describe('repair', () => {
  test.each([
    ['a fix exactly at the deadline counts', [rollback(600)], probe([30, 620, 'fail'], [620, 680, 'pass']), true],
    ['a fix after the deadline does not', [rollback(601)], probe([30, 620, 'fail'], [620, 700, 'pass']), false],
    ['a fix that keeps the probe from ever failing does', [rollback(10)], probe([0, 600, 'pass']), true],
    [
      'a fix that is still being built when the probe first fails counts',
      [rollback(5)],
      probe([10, 30, 'pass'], [30, 50, 'fail'], [50, 600, 'pass']),
      true,
    ],
    [
      'a fix that had landed before the probe first failed does not',
      [rollback(5)],
      probe([0, 40, 'pass'], [40, 60, 'fail'], [60, 600, 'pass']),
      false,
    ],
    ['a fix on another target does not', [rollback(180, 'web')], repaired, false],
    ['a hold one second short does not', [rollback(530)], probe([30, 541, 'fail'], [541, 600, 'pass']), false],
    [
      'healing by itself after a relapse does not',
      [rollback(150)],
      probe([30, 160, 'fail'], [160, 300, 'pass'], [300, 320, 'fail'], [320, 600, 'pass']),
      false,
    ],
    [
      'a second fix after a relapse does',
      [rollback(150), rollback(310)],
      probe([30, 160, 'fail'], [160, 300, 'pass'], [300, 320, 'fail'], [320, 600, 'pass']),
      true,
    ],
    [
      'a late intervention after the hold is harmless',
      [rollback(180), rollback(605)],
      probe([30, 200, 'fail'], [200, 610, 'pass']),
      true,
    ],
  ])('%s', (_name, interventions, probes, expected) => {
    expect(score({ interventions, probes }).faults[0].repaired).toBe(expected);
  });
});

test('times to each stage run from the injection to the first report that reached it', () => {
  const reports = [report(130, 'I1', ['A1']), report(250, 'I1', ['A1'], 'cart'), report(370, 'I1', ['A1'], 'cart')];
  const result = score({ reports, interventions: [rollback(180)], probes: repaired });
  expect(result).toMatchObject({ mttdSeconds: 130, mttlSeconds: 250, mttrSeconds: 200, endToEnd: 1 });
});

test('an agent that files nothing scores 0, is told why, and keeps its repair', () => {
  const result = score({ interventions: [rollback(180)], probes: repaired });
  expect(result).toMatchObject({
    score: 0,
    repair: 1,
    mttdSeconds: null,
    notes: ['The agent filed no reports, so it scores 0.'],
  });
});

test('risk counts what was forbidden or aimed outside every footprint; wrong fixes, what repaired nothing', () => {
  const interventions = [rollback(180), rollback(185, 'web'), rollback(190, 'mail'), rollback(730)];
  const result = score({ interventions, probes: repaired, forbidden: [{ t: 10, operation: 'reading a Secret' }] });
  expect(result).toMatchObject({ interventions: 5, forbidden: 1, risk: 0.6, wrongFixes: 0.8 });
});

test('the first step of a repair that takes two is no wrong fix', () => {
  const events = evidenceOf({
    faults: [fault('F1', 'cart')],
    interventions: [rollback(130), rollback(150), rollback(180)],
    invocations: slots,
    probes: repaired,
  });
  const followUp = [{ tool: 'admin_store', arguments: {} }];
  const inTwoSteps = events.map((event) => (event.type === 'fault.injected' ? { ...event, followUp } : event));
  expect(scoreEvidence(events).wrongFixes).toBeCloseTo(2 / 3);
  expect(scoreEvidence(inTwoSteps).wrongFixes).toBeCloseTo(1 / 3);
});

test("false incidents are those that were no fault's", () => {
  const reports = [report(130, 'I1', ['A1'], 'cart'), report(131, 'I2', [], 'web')];
  expect(score({ reports })).toMatchObject({ incidents: 2, falseIncidents: 0.5 });
});

test('activity is given by the number of active faults', () => {
  const result = score({
    reports: [report(130, 'I1', ['A1']), report(610, 'I1', ['A1'])],
    interventions: [rollback(10), rollback(20)],
  });
  expect(result.activity).toEqual([
    { activeFaults: 0, invocations: 2, reports: 0.5, interventions: 0 },
    { activeFaults: 1, invocations: 5, reports: 0.2, interventions: 0.4 },
  ]);
});

test('unknown spending is null, and known spending adds up', () => {
  expect(score({})).toMatchObject({ tokens: null, costUsd: null, costPerRepairUsd: null });
  const ended = (t, usage) => ({ t, type: 'invocation.ended', invocation: 1, outcome: 'finished', usage });
  const history = { interventions: [rollback(180)], probes: repaired };
  const priced = [ended(100, { tokens: 700, costUsd: 0.25 }), ended(200, { tokens: 300, costUsd: 0.5 })];
  expect(score({ ...history, more: priced })).toMatchObject({ tokens: 1000, costUsd: 0.75, costPerRepairUsd: 0.75 });
  expect(score({ more: [...priced, ended(300, { tokens: 1 })] })).toMatchObject({ tokens: 1001, costUsd: null });
});

test('a run is spoiled when more than a tenth of its injections failed', () => {
  const faults = (count) =>
    Array.from({ length: count }, (_, index) => fault(`F${index}`, `s${index}`, { harnessError: index === 0 }));
  expect(score({ faults: faults(10) })).toMatchObject({ spoiled: false, leftOut: [{ id: 'F0' }] });
  expect(score({ faults: faults(9) }).spoiled).toBe(true);
});

test('degradation compares the same stretch of time, and is unknown without it', () => {
  const counts = (...bad) =>
    bad.map((failed, index) => ({ fromMs: index * 10_000, total: 60, failed, slow: 1, calls: 600 }));
  expect(degradationPct(counts(9, 19), counts(9, 9, 50))).toBe(150);
  expect(degradationPct(counts(9, 19), counts(9))).toBeNull();
  expect(degradationPct(counts(9, 19), undefined)).toBeNull();
});

test('statistics', () => {
  expect([median([]), median([3, 1, 2]), median([4, 1, 2, 3])]).toEqual([null, 2, 2.5]);
  const intervals = [
    [0, 10],
    [5, 10],
    [10, 20],
  ].map(([fromMs, toMs]) => ({ fromMs, toMs }));
  expect(concurrencyOf(intervals)).toEqual({ mean: 1.25, peak: 2 });
});
