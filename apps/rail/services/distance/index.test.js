import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { between } from './index.js';

const over = (metres) =>
  fakeContext({
    config: { 'charge.leastKm': 5, 'charge.metresPerKm': 1000 },
    calls: { 'network.path': () => ({ legs: [{ metres }] }) },
  });

test('distance is in kilometres', async () => {
  assert.deepEqual(await between(over(18_000), { from: 'A', to: 'B' }), { km: 18 });
});

test('a short hop is charged as the least distance', async () => {
  assert.deepEqual(await between(over(900), { from: 'A', to: 'B' }), { km: 5 });
});
