import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { balance, credit } from './index.js';

const context = () =>
  fakeContext({
    tables: { accounts: { w: { cents: 70 } } },
    config: { 'bonus.percent': 5, 'bonus.fromCents': 5000 },
    calls: { 'ledger.post': () => ({}) },
  });

test('a large top-up earns a bonus', async () => {
  assert.deepEqual(await credit(context(), { walletId: 'w', entryId: 'e', cents: 6000, reason: 'top-up' }), {
    cents: 6300,
  });
});

test("the balance is the ledger's", async () => {
  assert.deepEqual(await balance(context(), { walletId: 'w' }), { cents: 70 });
});
