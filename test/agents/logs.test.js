import { expect, test } from 'vitest';
import { patternOf, patternsIn } from '../../agent-runtime/tools/look/log-patterns.ts';
import { Overlay } from '../../venues/overlay.ts';
import { REPLACED_PODS_KEPT } from '../../venues/telemetry/records.ts';
import { playScript } from '../support/play.js';

test.each([
  ['POST /get 404 no product sku-017', 'POST /get 404 no product sku-<*>'],
  ['POST /quote 502 cart/get: upstream answered 500', 'POST /quote 502 cart/get: upstream answered 500'],
  ['timeout of 500 ms exceeded after 1.25s', 'timeout of <*> ms exceeded after <*>'],
  ['mail to ada.l+x@example.com for order deadbeefcafe', 'mail to <*> for order <*>'],
  ['job 123e4567-abcd-12d3-a456-426614174000 at 2030-01-07T09:00:00.123Z', 'job <*> at <*>'],
  ['10.0.0.7 "GET /repo/12 HTTP/1.1" 502 157', '<*> "GET /repo/<*> HTTP/<*>" 502 <*>'],
  ["Cannot read properties of undefined (reading 'price')", "Cannot read properties of undefined (reading 'price')"],
])('%s has the pattern %s', (message, pattern) => expect(patternOf(message)).toBe(pattern));

test('a rare error comes before frequent chatter', () => {
  const line = (at, level, message, pod = 'a') => ({ atMs: 1000 * at, pod, level, message, traceId: `t${at}` });
  const lines = [
    line(1, 'info', 'ready'),
    line(2, 'info', 'took 5 ms'),
    line(3, 'error', 'took 9 ms'),
    line(4, 'info', 'took 7 ms', 'b'),
  ];
  expect(patternsIn(lines)).toMatchObject([
    { level: 'error', count: 1 },
    {
      pattern: 'took <*> ms',
      count: 2,
      firstAtSeconds: 2,
      lastAtSeconds: 4,
      pods: ['a', 'b'],
      example: { message: 'took 7 ms', traceId: 't4' },
    },
    { pattern: 'ready' },
  ]);
});

test('a service whose logs a drill withholds has none in its replaced pods either', async () => {
  const overlay = new Overlay();
  overlay.unlogged.push('payment');
  const { telemetry } = overlay.over({ telemetry: { replacedPods: async () => [{ name: 'old', lines: ['a line'] }] } });
  expect(await Promise.all(['payment', 'cart'].map((service) => telemetry.replacedPods(service)))).toEqual([
    [{ name: 'old', lines: [] }],
    [{ name: 'old', lines: ['a line'] }],
  ]);
});

test("after a rollback, the broken pods' errors can still be read and counted, until later pods displace them", async () => {
  const service = 'cart';
  let host;
  await playScript({
    faults: { 'wrong-dependency-address/cart/catalog': 5 },
    seconds: 150,
    script: {
      60: async ({ use, faults: [{ zone }] }) => {
        [host] = (await use('get_config', { service })).settings[zone]['upstream.catalog.address'].split(':');
        await use('rollback', { service });
      },
      90: async ({ use }) => {
        const asked = { service, contains: 'ENOTFOUND' };
        expect(await use('get_logs', asked)).toEqual({ lines: [], omitted: 0 });
        const { lines, omitted, replacedPods } = await use('get_logs', { ...asked, pods: 'replaced' });
        expect(replacedPods[0]).toMatchObject({ name: lines[0].pod, revision: 'd1' });
        const { patterns, linesGrouped } = await use('get_logs', { ...asked, pods: 'all', group: true });
        expect(linesGrouped).toBe(lines.length + omitted);
        expect(patterns.reduce((total, { count }) => total + count, 0)).toBe(linesGrouped);
        expect(patterns.length).toBeLessThan(linesGrouped / 3);
        expect(patterns[0].example.message).toContain(`ENOTFOUND ${host}`);
        for (let times = 0; times < REPLACED_PODS_KEPT; times++) await use('restart', { service });
      },
      120: async ({ use }) => {
        const { lines, replacedPods } = await use('get_logs', { service, contains: 'ENOTFOUND', pods: 'replaced' });
        expect([lines, replacedPods.length]).toEqual([[], 2 * REPLACED_PODS_KEPT]);
      },
    },
  });
});
