import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { inbox, onAccountCreated, onGiftCardLoaded, onOrderPlaced } from './index.js';

const context = () => fakeContext({ config: { 'inbox.limit': 5, 'delivery.dryRun': false } });
const textsIn = async (ctx, reference) => (await inbox(ctx, { reference })).messages.map(({ text }) => text);

test('an order is confirmed once, however often it is announced', async () => {
  const ctx = context();
  const order = { orderId: 'o', userId: 'u', payableCents: 1234, currency: 'EUR' };
  await onOrderPlaced(ctx, order);
  await onOrderPlaced(ctx, order);
  assert.deepEqual(await textsIn(ctx, 'o'), ['Thank you for your order of 12.34 EUR.']);
});

test('a new customer is greeted by first name', async () => {
  const ctx = context();
  await onAccountCreated(ctx, { userId: 'u', email: 'ada@example.com', name: 'Ada Lovelace' });
  assert.deepEqual(await textsIn(ctx, 'u'), ['Welcome, Ada!']);
});

test('a gift card load sends one message', async () => {
  const ctx = context();
  await onGiftCardLoaded(ctx, { giftCardId: 'g', paymentId: 'p', email: 'ada@example.com', amountCents: 2550 });
  assert.equal(Object.keys(ctx.tables.messages).length, 1);
});
