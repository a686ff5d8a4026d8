import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { levels, release, reserve } from './index.js';

const context = () =>
  fakeContext({
    config: { 'stock.safetyUnits': 0, 'stock.reorderPoint': 5 },
    tables: { stock: { a: { available: 10, reorderTo: 50 }, b: { available: 0, reorderTo: 0 } } },
  });
const order = (quantity, sku = 'a') => ({ reservationId: 'r', items: [{ sku, quantity }] });

test('levels say what can be bought', async () => {
  assert.deepEqual(await levels(context(), { skus: ['a', 'b'] }), { inStock: { a: true, b: false } });
});

test('a reservation takes stock once, and its release gives it back', async () => {
  const ctx = context();
  await reserve(ctx, order(2));
  await reserve(ctx, order(2));
  assert.equal(ctx.tables.stock.a.available, 8);
  await release(ctx, { reservationId: 'r' });
  assert.equal(ctx.tables.stock.a.available, 10);
});

test('low stock is reordered', async () => {
  const ctx = context();
  await reserve(ctx, order(7));
  assert.equal(ctx.tables.stock.a.available, 50);
});

test('stock runs out', async () => {
  await assert.rejects(reserve(context(), order(1, 'b')), { status: 409 });
});
