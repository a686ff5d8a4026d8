import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { charge, loadGiftCard } from './index.js';

const context = () => fakeContext({ config: { 'risk.maxAmountCents': 50_000, 'fee.basisPoints': 200 } });
const request = { paymentId: 'p', amountCents: 10_000, card: '4242424242424242' };

test('a charge is stored with its fee, and without the card number', async () => {
  const ctx = context();
  await charge(ctx, request);
  assert.deepEqual(ctx.tables.payments.p, { paymentId: 'p', amountCents: 10_000, feeCents: 200, last4: '4242' });
});

test('bad cards and amounts are refused', async () => {
  await assert.rejects(charge(context(), { ...request, card: '4242424242424241' }), { status: 400 });
  await assert.rejects(charge(context(), { ...request, card: '4000000000000002' }), { status: 402 });
  await assert.rejects(charge(context(), { ...request, amountCents: 10.5 }), { status: 400 });
  await assert.rejects(charge(context(), { ...request, amountCents: 60_000 }), { status: 403 });
});

test('a repeated payment loads a gift card once', async () => {
  const ctx = context();
  const load = { ...request, giftCardId: 'g', email: 'ada@example.com' };
  await loadGiftCard(ctx, load);
  assert.deepEqual(await loadGiftCard(ctx, load), { balanceCents: 10_000 });
  assert.equal(ctx.published[0].topic, 'giftcard.loaded');
});
