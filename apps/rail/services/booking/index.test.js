import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fakeContext } from '../../../lib/testing.js';
import { pay } from './index.js';

const context = (charge) =>
  fakeContext({
    calls: {
      'orders.get': () => ({ totalCents: 900 }),
      'payments.charge': charge,
      'orders.markPaid': () => ({}),
      'ticketing.issue': () => ({ barcodes: ['b'] }),
    },
  });

test('a paid order has tickets', async () => {
  assert.deepEqual(
    await pay(
      context(() => ({ code: 'ok' })),
      { orderId: 'o' },
    ),
    { code: 'ok', barcodes: ['b'] },
  );
});

test('a declined card gets none', async () => {
  const ctx = context(() => Promise.reject(failure(402)));
  await assert.rejects(pay(ctx, { orderId: 'o' }), { status: 402 });
  assert.deepEqual(ctx.called, ['orders.get', 'payments.charge']);
});
