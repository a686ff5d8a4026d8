import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { get, markPaid, open } from './index.js';

const context = () =>
  fakeContext({
    config: { 'seats.fromAge': 5 },
    calls: { 'quotes.quote': () => ({ totalCents: 900 }), 'reservations.reserve': () => ({ seats: ['A1A'] }) },
  });

test('an order is opened and then paid', async () => {
  const ctx = context();
  await open(ctx, { orderId: 'o', passengers: [{ age: 40 }] });
  await markPaid(ctx, { orderId: 'o' });
  const { status, totalCents } = await get(ctx, { orderId: 'o' });
  assert.deepEqual([status, totalCents], ['paid', 900]);
});

test('an unknown order cannot be paid', async () => {
  await assert.rejects(markPaid(context(), { orderId: 'o' }), { status: 404 });
});
