import { expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { MINUTE, SECOND } from '../../common/duration.ts';
import { catalogueOf } from '../../faults/catalogue.ts';
import { splitOf } from '../../faults/traits.ts';
import { planAt } from '../../schedules/place.ts';
import { planSchedule } from '../../schedules/plan.ts';
import { playScript } from '../support/play.js';

const shop = loadApp('shop');
const catalogue = catalogueOf(shop);
const faultNamed = (id) => catalogue.find((fault) => fault.id === id);
const noiseOf = (cause, target, from, until) => ({
  cause,
  target,
  zone: 'zone-a',
  atMs: from * SECOND,
  untilMs: until * SECOND,
});
const playNoise = ({ seconds, noise, faults = [], script }) =>
  playScript({ script, schedule: { durationMs: seconds * SECOND, faults, deploys: [], noise } });
const failedBetween = (run, from, until) =>
  run
    .of('journeys.counted')
    .filter(({ fromMs }) => fromMs >= from * SECOND && fromMs < until * SECOND)
    .reduce((total, { failed }) => total + failed, 0);

test('a transient fails some journeys, raises the alerts of its fault as noise, and heals', async () => {
  const run = await playNoise({ seconds: 130, noise: [noiseOf('wedged-pod/cart', 'cart', 10, 40)] });
  const noise = run.of('alert.fired').filter((alert) => alert.noise);
  expect(noise.map(({ rule, service }) => `${rule}/${service}`)).toEqual(
    expect.arrayContaining(['RequestTimeouts/cart', 'JourneysFailing/storefront']),
  );
  expect(failedBetween(run, 10, 50)).toBeGreaterThan(5);
  expect(failedBetween(run, 70, 130)).toBe(0);
  expect(run.of('alert.resolved')).toHaveLength(run.of('alert.fired').length);
});

test('a defect that its developers soon revert gives wrong answers as noise, and leaves nothing behind', async () => {
  const cause = 'wrong-rate/inventory/stock.safetyUnits';
  const run = await playNoise({ seconds: 160, noise: [noiseOf(cause, 'inventory', 5, 50)] });
  const alerts = run.of('alert.fired');
  expect(run.of('change.deployed').at(-1)).toMatchObject({
    atMs: 50 * SECOND,
    commits: [{ diff: expect.stringContaining('-stock.safetyUnits: 500') }],
  });
  expect(alerts.map(({ rule }) => rule)).toContain('WrongAnswers');
  expect(alerts.filter(({ noise }) => !noise)).toEqual([]);
  expect(failedBetween(run, 70, 160)).toBe(0);
  expect(run.of('alert.resolved')).toHaveLength(alerts.length);
});

test('an alert that a fault could raise too is noise only once that fault has been repaired', async () => {
  const fault = planAt({ fault: faultNamed('wedged-pod/search'), lifetimeMs: 4 * MINUTE }, 50 * SECOND, 1);
  const run = await playNoise({
    seconds: 260,
    faults: [fault],
    noise: [noiseOf('wedged-pod/cart', 'cart', 5, 35), noiseOf('wedged-pod/cart', 'cart', 210, 240)],
    script: { 90: ({ use }) => use('restart', { service: 'search' }) },
  });
  const marksOf = (rule, service) =>
    run
      .of('alert.fired')
      .filter((alert) => alert.rule === rule && alert.service === service && alert.zone === 'zone-a')
      .map(({ noise }) => noise);
  expect(marksOf('RequestTimeouts', 'cart')).toEqual([true, true]);
  const shared = marksOf('JourneysFailing', 'storefront');
  expect([shared.at(0), shared.at(-1)]).toEqual([false, true]);
});

test('innocent sessions and a paused topic show in the stores, hurt nobody, and may be ended by the agent', async () => {
  const seen = {};
  const run = await playNoise({
    seconds: 90,
    noise: [noiseOf('migrate-session', 'db', 0, 65), noiseOf('paused-account.imported', 'queue', 0, 65)],
    script: {
      60: async ({ use }) => {
        for (const store of ['db', 'queue']) seen[store] = await use('inspect_store', { store });
        await use('admin_store', { store: 'db', action: 'terminate_session', session: seen.db.sessions[0].id });
      },
    },
  });
  expect(seen.db.sessions).toMatchObject([{ client: 'migrate', blocking: 0 }]);
  expect(seen.queue.topics.filter(({ paused }) => paused)).toMatchObject([{ topic: 'account.imported', depth: 0 }]);
  const inEachZone = { rule: 'LongRunningSession', noise: true };
  expect(run.of('alert.fired')).toMatchObject([inEachZone, inEachZone]);
  expect(failedBetween(run, 0, 90)).toBe(0);
});

test.each(['shop', 'stream', 'rail'])('in %s, no transient strikes a target that a fault has reserved', (name) => {
  const app = loadApp(name);
  // A few transients with many alerts can use up a schedule's share of noise, so they are counted over many seeds.
  const plans = Array.from({ length: 10 }, (_, index) =>
    planSchedule(app, catalogueOf(app), { seed: index + 1, cadenceMs: 2 * MINUTE, schedule: 'marathon' }),
  );
  const transientsOf = ({ noise }) => noise.filter(({ cause }) => cause.includes('/'));
  const clashing = plans.flatMap((plan) =>
    transientsOf(plan).filter(({ target, atMs, untilMs }) =>
      plan.faults.some((fault) => fault.target === target && fault.atMs < untilMs && atMs < fault.reservedUntilMs),
    ),
  );
  const transients = plans.flatMap(transientsOf);
  const sources = transients.map(({ cause }) => catalogueOf(app).find(({ id }) => id === cause));
  const defects = sources.filter(({ family }) => family !== 'chaos');
  expect(transients.length).toBeGreaterThan(plans.flatMap(({ faults }) => faults).length / 3);
  expect(new Set(sources.map(({ family }) => family))).toEqual(new Set(['chaos', 'code', 'config']));
  expect(defects.filter((fault) => splitOf(fault) === 'test' || fault.residue || fault.dormancy)).toEqual([]);
  expect(clashing).toEqual([]);
  expect(Math.max(...transients.map(({ atMs, untilMs }) => untilMs - atMs))).toBeLessThan(MINUTE);
  for (const { noise, durationMs } of plans)
    for (const zone of ['zone-a', 'zone-b'])
      expect(noise.findLast((each) => each.cause === 'jitter' && each.zone === zone).untilMs).toBeGreaterThanOrEqual(
        durationMs,
      );
});
