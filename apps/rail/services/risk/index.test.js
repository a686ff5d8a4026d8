import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { assess } from './index.js';

const context = () =>
  fakeContext({
    tables: { card_ranges: { 424242: { blocked: false } } },
    config: { 'amount.maxCents': 9000, 'challenge.fromCents': 5000 },
  });

test('a large payment is challenged', async () => {
  assert.deepEqual(await assess(context(), { amountCents: 6000, card: '4242424242424242' }), { challenged: true });
});

test('bad numbers and huge sums are refused', async () => {
  await assert.rejects(assess(context(), { amountCents: 100, card: '42' }), { status: 400 });
  await assert.rejects(assess(context(), { amountCents: 9001, card: '4242424242424242' }), { status: 403 });
});
