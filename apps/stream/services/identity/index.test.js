import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { signIn, whoIs } from './index.js';

const context = () =>
  fakeContext({ tables: { viewers: { ada: { plan: 'basic' } } }, config: { 'session.ttlSeconds': 60 } });

test('a token stands for its viewer', async () => {
  const ctx = context();
  const { token } = await signIn(ctx, { viewerId: 'ada', deviceId: 'tv' });
  assert.equal((await whoIs(ctx, { token })).viewerId, 'ada');
});

test('strangers and made-up tokens are refused', async () => {
  await assert.rejects(signIn(context(), { viewerId: 'eve', deviceId: 'tv' }), { status: 404 });
  await assert.rejects(whoIs(context(), { token: 'tv.0' }), { status: 401 });
});
