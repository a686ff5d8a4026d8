import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { authorize } from './index.js';

const context = () => fakeContext({ config: { 'bank.environment': 'test', 'fee.basisPoints': 100 } });

test('an authorization has a code and a fee', async () => {
  assert.deepEqual(await authorize(context(), { amountCents: 2000, card: '4242424242424242' }), {
    code: 'test-4242',
    feeCents: 20,
  });
});

test('a declined card is refused', async () => {
  await assert.rejects(authorize(context(), { amountCents: 2000, card: '4000000000000002' }), { status: 402 });
});
