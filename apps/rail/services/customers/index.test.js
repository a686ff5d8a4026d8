import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onOrderPaid, profile } from './index.js';

const context = () =>
  fakeContext({
    tables: { customers: { c1: { name: 'Ada', points: 1200 } } },
    config: { 'tier.silverFrom': 1000, 'tier.goldFrom': 5000, 'points.perEuro': 2 },
  });

test('the tier goes by points', async () => {
  assert.deepEqual(await profile(context(), { customerId: 'c1' }), { name: 'Ada', tier: 'silver' });
});

test('whole euros earn points', async () => {
  const ctx = context();
  await onOrderPaid(ctx, { orderId: 'o', totalCents: 1200 });
  assert.deepEqual(ctx.tables.points.o, { points: 24 });
});
