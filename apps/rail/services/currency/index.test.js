import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { convert } from './index.js';

const context = () =>
  fakeContext({
    tables: { rates: { GBP: { perEuro: 0.85, step: 1 } } },
    config: { 'rates.cacheSeconds': 10, 'rates.marginPercent': 0 },
  });

test('a sum is converted at the rate', async () => {
  assert.deepEqual(await convert(context(), { cents: 1000, currency: 'GBP' }), { cents: 850 });
});

test('an unknown currency is refused', async () => {
  await assert.rejects(convert(context(), { cents: 1000, currency: 'XXX' }), { status: 400 });
});
