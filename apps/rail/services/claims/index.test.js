import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { file } from './index.js';

const late = (minutes) =>
  fakeContext({
    tables: { orders: { o: { status: 'paid', trainId: 't', totalCents: 1000 } } },
    config: { 'claims.fromMinutes': 15 },
    calls: { 'realtime.delays': () => ({ minutes: [minutes] }), 'wallet.credit': () => ({}) },
  });

test('a quarter of an hour pays a quarter', async () => {
  assert.deepEqual(await file(late(20), { claimId: 'c', orderId: 'o' }), { delayMinutes: 20, cents: 250 });
});

test('a short delay pays nothing', async () => {
  assert.deepEqual(await file(late(5), { claimId: 'c', orderId: 'o' }), { delayMinutes: 5, cents: 0 });
});
