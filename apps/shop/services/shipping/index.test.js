import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onOrderPlaced, quote, track } from './index.js';

const context = () =>
  fakeContext({
    config: { 'parcel.packagingGrams': 200, 'features.international': true },
    tables: { tariffs: { US: { carrier: 'Post', baseCents: 400, perKiloCents: 100, days: 3 } } },
    calls: { 'catalog.getMany': () => ({ products: [{ sku: 'a', weightGrams: 900 }] }) },
  });

test('the price goes by the weight of the parcel', async () => {
  const price = await quote(context(), { items: [{ sku: 'a', quantity: 2 }], country: 'US' });
  assert.equal(price.cents, 600);
});

test('a country with no tariff is refused', async () => {
  await assert.rejects(quote(context(), { items: [], country: 'AQ' }), { status: 422 });
});

test('a placed order can be tracked', async () => {
  const ctx = context();
  await assert.rejects(track(ctx, { orderId: 'order-ab12cd34' }), { status: 404 });
  await onOrderPlaced(ctx, { orderId: 'order-ab12cd34', country: 'US' });
  assert.equal((await track(ctx, { orderId: 'order-ab12cd34' })).trackingCode, 'US-AB12CD34');
});
