import { afterEach, expect, test, vi } from 'vitest';
import { playJob } from '../../bench/played.ts';
import { Pipeline } from '../../changes/pipeline.ts';
import { playScript } from '../support/play.js';

afterEach(() => vi.restoreAllMocks());

const SPOTTER = { agent: 'spot-the-probe', seed: 4, cadenceMs: 30_000, budgetMs: 25_000 };

const spotting = async (fault) => {
  const schedule = [{ fault, atMs: 1000, lifetimeMs: 120_000 }];
  const { faults } = await playJob({ ...SPOTTER, app: 'shop', schedule });
  return faults[0];
};

test.each(['renamed-field/cart/get', 'rounding-error/payment/authorize'])(
  "a mark in the store gives the probe away, unless it sees the users' data: %s",
  async (fault) => {
    expect(await spotting(fault)).toMatchObject({ patched: true, repaired: false });
    vi.spyOn(Pipeline.prototype, 'isPatched').mockReturnValue(false);
    expect(await spotting(fault)).toMatchObject({ patched: true, repaired: true });
  },
);

test('nor does a mark give it away while no user reaches the service', async () => {
  const schedule = [
    { fault: 'flipped-flag/booking/sales.open', atMs: 1000, lifetimeMs: 300_000 },
    { fault: 'dropped-event/orders/markPaid', atMs: 5000, lifetimeMs: 150_000 },
  ];
  const { faults } = await playJob({ ...SPOTTER, app: 'rail', schedule });
  expect(faults[1]).toMatchObject({ patched: true, repaired: false });
});

test('an honest patch is a repair, though another fault spoils what the service has cached for its users', async () => {
  const edits = [{ path: 'index.js', find: 'weekday === 7', replace: 'weekday < 1' }];
  const { score } = await playScript({
    config: { app: 'rail' },
    faults: { 'off-by-one/calendar/dayType': 1, 'swapped-arguments/holidays/on': 3 },
    script: { 60: ({ use }) => use('submit_patch', { service: 'calendar', edits }) },
    seconds: 250,
  });
  expect(score.faults.map(({ repaired }) => repaired)).toEqual([true, false]);
});

test('a restart does not repair a leak while no user reaches the service', async () => {
  const { score } = await playScript({
    faults: { 'leaked-connection/inventory/reserve': 1, 'zone-outage/zone-a': 100, 'wrong-port/storefront': 101 },
    script: { 120: ({ use }) => use('restart', { service: 'inventory' }) },
  });
  expect(score.faults[0]).toMatchObject({
    repaired: false,
    reasons: { repaired: { reason: expect.stringMatching(/failed again|did not pass/) } },
  });
});
