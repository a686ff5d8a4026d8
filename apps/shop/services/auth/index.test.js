import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { login, logout, register, verify } from './index.js';

const config = {
  'password.minLength': 8,
  'password.cost': 10,
  'login.maxAttempts': 2,
  'token.ttlSeconds': 60,
  'token.keyId': 'k',
};
const ada = { email: 'ada@example.com', password: 'analytical', name: 'Ada' };

async function registered() {
  const ctx = fakeContext({ config });
  await register(ctx, ada);
  return ctx;
}

test('a new account can log in, and its token verifies', async () => {
  const ctx = await registered();
  const { token, userId } = await login(ctx, ada);
  assert.deepEqual(await verify(ctx, { token }), { userId });
  assert.equal(ctx.published[0].topic, 'account.created');
});

test('an address cannot be taken over', async () => {
  await assert.rejects(register(await registered(), { ...ada, password: 'different' }), { status: 409 });
});

test('wrong passwords are refused, then throttled', async () => {
  const ctx = await registered();
  for (const status of [401, 401, 429]) await assert.rejects(login(ctx, { ...ada, password: 'guess' }), { status });
});

test('forged, expired and revoked tokens are refused', async () => {
  const ctx = await registered();
  const { token } = await login(ctx, ada);
  await assert.rejects(verify(ctx, { token: `x${token}` }), { status: 401 });
  await assert.rejects(verify({ ...ctx, now: () => ctx.now() + 61_000 }, { token }), { status: 401 });
  await logout(ctx, { token });
  await assert.rejects(verify(ctx, { token }), { status: 401 });
});
