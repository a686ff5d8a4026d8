import { expect, test } from 'vitest';
import { otherZone } from '../../venues/application.ts';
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
    faults: { 'memory-pressure/cart': 10, [other]: 20 },
    seconds: 170,
    script: { 60: ({ use }) => use('restart', { service: 'cart' }) },
  });
  expect(resultsOf(run, 'F1', 100)).toEqual(['pass']);
  expect(resultsOf(run, 'F2', 40)).toEqual(['fail']);
  expect(run.score.faults.map(({ repaired }) => repaired)).toEqual([true, false]);
});

test("a repair holds while a lock on its table keeps the service's workers and connections busy", async () => {
  const run = await playScript({
    faults: { 'tight-limit/catalog/list.pageSize': 10, 'stuck-migration/db/products': 130 },
    seconds: 260,
    script: { 60: ({ use, faults: [{ fix }] }) => use(fix.tool, fix.arguments) },
  });
  expect(resultsOf(run, 'F1', 120)).toEqual(['pass']);
  expect(resultsOf(run, 'F2', 150)).toEqual(['fail']);
  expect(run.score.faults[0].repaired).toBe(true);
});

test.each([
  ['sends its users back', {}, 'fail'],
  ["was made for that zone's own fault", { 'zone-outage/zone-b': 20 }, 'pass'],
])("after a service's shift, the probe judges a shift of the other zone that %s", async (_, others, result) => {
  const run = await playScript({
    faults: { ...others, 'network-delay/cart': 25 },
    seconds: 120,
    script: {
      30: ({ use, faults }) => use('shift_traffic', { service: 'cart', awayFrom: faults.at(-1).zone }),
      90: ({ use, faults }) => use('shift_traffic', { awayFrom: otherZone(faults.at(-1).zone) }),
    },
  });
  const { fault } = run.of('fault.injected').at(-1);
  expect(resultsOf(run, fault, 60)[0]).toBe('pass');
  expect(resultsOf(run, fault, 100)).toEqual([result]);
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

test.each([
  ['a restart', 'restart', { service: 'cart' }],
  ['a change that is still being built', 'set_config', { service: 'cart', key: 'cart.maxQuantity', value: 50 }],
])("a fault in a service's pods waits for %s, and strikes the new pods", async (_, tool, args) => {
  const run = await playScript({
    faults: { 'wedged-pod/cart': 31, 'wedged-pod/search': 31 },
    seconds: 150,
    script: { 30: ({ use }) => use(tool, args) },
  });
  const injectedMs = (name) => run.of('fault.injected').find(({ target }) => target === name).atMs;
  const { fault } = run.of('fault.injected').find(({ target }) => target === 'cart');
  expect(resultsOf(run, fault, 100)).toEqual(['fail']);
  expect(injectedMs('cart')).toBeGreaterThanOrEqual(run.of('operation.finished')[0].atMs);
  expect(injectedMs('search')).toBe(31_000);
});

test('an agent that keeps a service busy puts its fault off by a quarter of its lifetime at most', async () => {
  const change = (value) => (tools) => tools.use('set_config', { service: 'cart', key: 'cart.maxQuantity', value });
  const run = await playScript({
    faults: { 'wedged-pod/cart': 31 },
    seconds: 130,
    config: { cadenceMs: 15_000, budgetMs: 10_000 },
    script: Object.fromEntries([30, 45, 60, 75, 90, 105].map((at) => [at, change(at)])),
  });
  expect(run.of('fault.injected')[0].atMs).toBe(91_000);
});
