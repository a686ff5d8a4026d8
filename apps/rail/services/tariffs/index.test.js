import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { base } from './index.js';

const context = () =>
  fakeContext({
    config: { 'fare.baseCents': 100, 'fare.firstClassPercent': 150 },
    calls: { 'distance.between': () => ({ km: 10 }) },
  });

test('a fare is the base and the distance', async () => {
  assert.deepEqual(await base(context(), { travelClass: 'standard' }), { cents: 300 });
});

test('first class costs more', async () => {
  assert.deepEqual(await base(context(), { travelClass: 'first' }), { cents: 450 });
});
