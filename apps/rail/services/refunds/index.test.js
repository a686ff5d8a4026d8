import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { quote } from './index.js';

const context = () =>
  fakeContext({
    tables: { orders: { o: { status: 'paid', date: '2030-03-20', totalCents: 1000 } } },
    config: { 'fee.freeFromDays': 7, 'fee.percent': 20 },
  });

test('an early refund is free, and a late one is not', async () => {
  assert.deepEqual(await quote(context(), { orderId: 'o', today: '2030-03-01' }), { refundCents: 1000, feeCents: 0 });
  assert.deepEqual(await quote(context(), { orderId: 'o', today: '2030-03-18' }), { refundCents: 800, feeCents: 200 });
});

test('after the journey there is none', async () => {
  await assert.rejects(quote(context(), { orderId: 'o', today: '2030-03-21' }), { status: 409 });
});
