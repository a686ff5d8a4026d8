import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { sign } from './index.js';

const context = (keyId) => fakeContext({ config: { 'signing.keyId': keyId, 'signing.rounds': 1 } });

test('a signature depends on the text and the key', async () => {
  const [one, other] = (await sign(context('k1'), { texts: ['a', 'b'] })).signatures;
  const [third] = (await sign(context('k2'), { texts: ['a'] })).signatures;
  assert.equal(new Set([one, other, third]).size, 3);
});

test('there must be something to sign', async () => {
  await assert.rejects(sign(context('k1'), { texts: [] }), { status: 400 });
});
