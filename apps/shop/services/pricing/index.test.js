import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { prices, quote } from './index.js';

const context = () =>
  fakeContext({
    config: { 'tax.basisPoints': 1000, 'rates.cacheSeconds': 60, 'features.coupons': true },
    tables: {
      prices: { a: { cents: 1000 }, b: { cents: 2500 } },
      rates: { USD: { perDollar: 1 }, EUR: { perDollar: 0.5 } },
      coupons: { SAVE10: { percent: 10, minimumCents: 3000 } },
    },
  });
const items = [
  { sku: 'a', quantity: 5 },
  { sku: 'b', quantity: 2 },
];

test('prices are converted, and unknown products left out', async () => {
  assert.deepEqual(await prices(context(), { skus: ['a', 'z'], currency: 'EUR' }), { prices: { a: 500 } });
});

test('tax is charged on what is left after the discount', async () => {
  const expected = { subtotalCents: 10_000, discountCents: 1000, taxCents: 900, totalCents: 9900 };
  assert.deepEqual(await quote(context(), { items, currency: 'USD', coupon: 'SAVE10' }), expected);
});

test('a coupon needs its minimum', async () => {
  const small = await quote(context(), { items: [{ sku: 'a', quantity: 1 }], currency: 'USD', coupon: 'SAVE10' });
  assert.equal(small.discountCents, 0);
});

test('an unknown currency is refused', async () => {
  await assert.rejects(quote(context(), { items, currency: 'XXX' }), { status: 400 });
});
