import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { login, verify } from './index.js';

const context = () =>
  fakeContext({
    tables: { customers: { c1: { customerId: 'c1', email: 'ada@example.com', pin: '1234' } } },
    config: { 'token.ttlSeconds': 60 },
    calls: { 'keys.sign': ({ texts }) => ({ signatures: texts.map((text) => `s${text.length}`) }) },
  });

test('a token stands for its customer', async () => {
  const ctx = context();
  assert.deepEqual(await verify(ctx, await login(ctx, { email: 'ada@example.com', pin: '1234' })), {
    customerId: 'c1',
  });
});

test('a stranger and a forged token are refused', async () => {
  await assert.rejects(login(context(), { email: 'eve@example.com', pin: '1234' }), { status: 401 });
  await assert.rejects(verify(context(), { token: 'c1.2000000000000.x' }), { status: 401 });
});
