import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { post } from './index.js';

const context = () => fakeContext({ config: { 'entry.maxCents': 1000 } });

test('an entry balances', async () => {
  const ctx = context();
  await post(ctx, { entryId: 'e', from: 'a', to: 'b', cents: 300 });
  assert.deepEqual(ctx.tables.accounts, { a: { cents: -300 }, b: { cents: 300 } });
});

test('a negative sum is refused', async () => {
  await assert.rejects(post(context(), { entryId: 'e', from: 'a', to: 'b', cents: -1 }), { status: 400 });
});
