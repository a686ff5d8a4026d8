import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { EventClock } from '../../orchestrator/run/event-clock.ts';
import { Probe } from '../../orchestrator/run/probe.ts';
import { RepairWatch } from '../../orchestrator/run/repair-watch.ts';
import { playScript } from '../support/play.js';

const resultsOf = ({ of }, id, fromSeconds) => [
  ...new Set(
    of('probe.judged')
      .filter(({ fault, atMs }) => fault === id && atMs >= fromSeconds * 1000)
      .map(({ result }) => result),
  ),
];

test.each([
  ['its caller', 'wedged-pod/storefront'],
  ['a service that it calls', 'wedged-pod/catalog'],
  ['a store that it uses', 'revoked-grant/cache/cart'],
  ['a whole zone', 'zone-outage/zone-a'],
])('a repaired service passes its probe while %s is still broken', async (_, other) => {
  const run = await playScript({
    faults: { 'killed-pod/cart': 10, [other]: 20 },
    seconds: 170,
    script: { 60: ({ use }) => use('restart', { service: 'cart' }) },
  });
  expect(resultsOf(run, 'F1', 100)).toEqual(['pass']);
  expect(resultsOf(run, 'F2', 40)).toEqual(['fail']);
  expect(run.score.faults.map(({ repaired }) => repaired)).toEqual([true, false]);
});

test('clean-up waits for a fix made just before the deadline, and for its hold', async () => {
  const { score, of } = await playScript({
    faults: { 'wrong-port/search': 1 },
    script: { 240: ({ use, faults: [{ fix }] }) => use(fix.tool, fix.arguments) },
  });
  expect(score.faults[0]).toMatchObject({ deadlineSeconds: 241, repaired: true });
  expect(of('fault.cleaned')[0].atMs).toBeGreaterThan(320_000);
});

test('a restart only masks a leak', async () => {
  const run = await playScript({
    faults: { 'unbounded-cache/pricing/quote': 10 },
    config: { schedule: [{ fault: 'unbounded-cache/pricing/quote', atMs: 10_000, lifetimeMs: 400_000 }] },
    script: { 180: ({ use }) => use('restart', { service: 'pricing' }) },
  });
  expect(run.score.faults[0].repaired).toBe(false);
  expect(run.score.faults[0].reasons.repaired.reason).toContain('failed again');
});

/** What a probe emits in 200 s, when `resultAt` gives the result of a journey that is sent at that time. */
async function judgements(noisyTiming, resultAt) {
  const clock = new EventClock();
  const traffic = { shifts: async () => [], probe: async () => resultAt(clock.now()) };
  const events = [];
  const probe = new Probe({
    fault: 'F1',
    target: 'cart',
    key: 1,
    application: loadApp('shop'),
    venue: { noisyTiming, traffic, workloads: { list: async () => [] } },
    clock,
    emit: (event) => events.push({ ...event, atMs: clock.now() }),
    isPatched: () => false,
  });
  await clock.run(() => Promise.race([probe.run(), clock.sleep(200_000)]));
  return events;
}

const turnsOf = (events) => events.map(({ result }) => result).filter((each, at, all) => each !== all[at - 1]);
const repairedUntil = (trouble, troubleMs) => (nowMs) =>
  nowMs < 5000 ? { outcome: 'failed' } : nowMs >= 50_000 && nowMs < 50_000 + troubleMs ? trouble : { outcome: 'ok' };
const HOLDS = ['fail', 'pass'];
const RELAPSES = ['fail', 'pass', 'fail', 'pass'];
const STARVED = { outcome: 'failed', starved: true };

test.each([
  ['one slow moment on real machines', true, { outcome: 'slow' }, 1000, HOLDS],
  ['lasting slowness on real machines', true, { outcome: 'slow' }, 20_000, RELAPSES],
  ['one wrong answer on real machines', true, { outcome: 'failed' }, 1000, RELAPSES],
  ['one slow moment in the model', false, { outcome: 'slow' }, 1000, RELAPSES],
  ['slowness while a machine is out of CPU', true, { outcome: 'slow', starved: true }, 20_000, HOLDS],
  ['timeouts while a machine is out of CPU', true, STARVED, 50_000, HOLDS],
  ['timeouts on a machine that stays out of CPU', true, STARVED, 90_000, RELAPSES],
])('after a repair, a probe judges %s', async (_, noisyTiming, trouble, troubleMs, expected) => {
  expect(turnsOf(await judgements(noisyTiming, repairedUntil(trouble, troubleMs)))).toEqual(expected);
});

test('a probe gives no pass while it waits for a machine', async () => {
  const events = await judgements(true, repairedUntil(STARVED, 50_000));
  expect(events.filter(({ atMs }) => atMs >= 50_000 && atMs < 100_000)).toEqual([]);
  expect(events.at(-1).atMs).toBeGreaterThan(100_000);
});

test('a fault that was never repaired fails every round, though a machine is out of CPU', async () => {
  const events = await judgements(true, () => STARVED);
  expect(turnsOf(events)).toEqual(['fail']);
  expect(events).toHaveLength(20);
});

test.each([
  ['waits while the probe gives no result', [], true],
  ['waits for the hold that then starts again', [[125, 'pass']], true],
  ['goes ahead once the probe has failed', [[125, 'fail']], false],
])('when a pass has lapsed within a hold, clean-up %s', (_, later, expected) => {
  const watch = new RepairWatch('F1');
  const see = (seconds, type, fields) => watch.see({ type, seq: seconds, atMs: seconds * 1000, ...fields });
  const judge = ([seconds, result]) =>
    see(seconds, 'probe.judged', { fault: 'F1', result, untilMs: (seconds + 30) * 1000 });
  see(1, 'fault.injected', { fault: 'F1', target: 'cart', deadlineMs: 100_000, onsetMs: 10_000 });
  judge([40, 'fail']);
  see(42, 'intervention.made', { target: 'cart', action: 'restart', operation: 'o1' });
  see(60, 'operation.finished', { operation: 'o1' });
  for (const result of [[80, 'pass'], [90, 'pass'], ...later]) judge(result);
  expect(watch.underWay(130_000)).toBe(expected);
});
