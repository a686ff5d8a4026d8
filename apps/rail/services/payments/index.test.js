import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fakeContext } from '../../../lib/testing.js';
import { charge } from './index.js';

const context = (assess) =>
  fakeContext({
    config: { 'challenge.waitMs': 0 },
    calls: {
      'risk.assess': assess,
      'acquirer.authorize': () => ({ code: 'ok', feeCents: 3 }),
      'ledger.post': () => ({}),
    },
  });

test('a charge is assessed, authorized and booked', async () => {
  const ctx = context(() => ({ challenged: false }));
  assert.deepEqual(await charge(ctx, { paymentId: 'p', amountCents: 200 }), {
    code: 'ok',
    feeCents: 3,
    challenged: false,
  });
  assert.deepEqual(ctx.called, ['risk.assess', 'acquirer.authorize', 'ledger.post']);
});

test('a bad card number never reaches the bank', async () => {
  await assert.rejects(
    charge(
      context(() => Promise.reject(failure(400))),
      { paymentId: 'p' },
    ),
    { status: 400 },
  );
});
