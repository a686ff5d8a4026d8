import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fakeContext } from '../../../lib/testing.js';
import { clear, get, setItem } from './index.js';

const context = () =>
  fakeContext({
    config: { 'cart.maxQuantity': 5, 'cart.ttlSeconds': 60 },
    calls: { 'catalog.get': ({ sku }) => (sku === 'gone' ? Promise.reject(failure(404)) : { sku }) },
  });

test('setting an item again replaces its quantity, and zero removes it', async () => {
  const ctx = context();
  await setItem(ctx, { cartId: 'c', sku: 'a', quantity: 1 });
  await setItem(ctx, { cartId: 'c', sku: 'b', quantity: 1 });
  await setItem(ctx, { cartId: 'c', sku: 'a', quantity: 3 });
  assert.deepEqual(await setItem(ctx, { cartId: 'c', sku: 'b', quantity: 0 }), { items: [{ sku: 'a', quantity: 3 }] });
});

test('unknown products and large quantities are refused', async () => {
  await assert.rejects(setItem(context(), { cartId: 'c', sku: 'gone', quantity: 1 }), { status: 404 });
  await assert.rejects(setItem(context(), { cartId: 'c', sku: 'a', quantity: 6 }), { status: 400 });
});

test('a cleared cart is empty', async () => {
  const ctx = context();
  await setItem(ctx, { cartId: 'd', sku: 'a', quantity: 1 });
  await clear(ctx, { cartId: 'd' });
  assert.deepEqual((await get(ctx, { cartId: 'd' })).items, []);
});
