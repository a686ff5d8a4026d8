import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { price } from './index.js';

const at = (cents, percent) =>
  fakeContext({
    config: { 'price.stepCents': 10 },
    calls: { 'tariffs.base': () => ({ cents }), 'demand.percent': () => ({ percent }) },
  });

test('demand scales the tariff', async () => {
  assert.deepEqual(await price(at(1000, 140), {}), { cents: 1400 });
});

test('a price is a round figure', async () => {
  assert.deepEqual(await price(at(1003, 100), {}), { cents: 1000 });
});
