import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fakeContext } from '../../../lib/testing.js';
import { getOrder, history, place, preview } from './index.js';

const items = [{ sku: 'a', quantity: 1 }];
const purchase = { orderId: 'o', userId: 'u', cartId: 'c', currency: 'USD', country: 'US', card: '4242' };
const context = (overrides = {}) =>
  fakeContext({
    config: { 'shipping.freeFromCents': 5000, 'history.pageSize': 10 },
    calls: {
      'cart.get': () => ({ items }),
      'cart.clear': () => ({}),
      'pricing.quote': () => ({ subtotalCents: 1000, totalCents: 1000 }),
      'shipping.quote': () => ({ cents: 500 }),
      'inventory.reserve': () => ({}),
      'inventory.release': () => ({}),
      'payment.charge': () => ({}),
      ...overrides,
    },
  });

test('large orders ship free', async () => {
  const ctx = context({ 'pricing.quote': () => ({ subtotalCents: 6000, totalCents: 6000 }) });
  assert.equal((await preview(ctx, { items })).payableCents, 6000);
});

test('an order is charged once, stored and announced', async () => {
  const ctx = context();
  await place(ctx, purchase);
  assert.equal((await place(ctx, purchase)).payableCents, 1500);
  assert.equal(ctx.called.filter((call) => call === 'payment.charge').length, 1);
  assert.equal(ctx.published[0].message.orderId, 'o');
  assert.equal((await history(ctx, { userId: 'u' })).spentCents, 1500);
});

test('a declined card gives the stock back', async () => {
  const ctx = context({ 'payment.charge': () => Promise.reject(failure(402)) });
  await assert.rejects(place(ctx, purchase), { status: 402 });
  assert.equal(ctx.called.at(-1), 'inventory.release');
});

test("one user cannot read another's order", async () => {
  const ctx = context();
  await place(ctx, purchase);
  await assert.rejects(getOrder(ctx, { orderId: 'o', userId: 'other' }), { status: 404 });
});
