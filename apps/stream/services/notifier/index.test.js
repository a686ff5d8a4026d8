import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { inbox, onChannelFollowed, onCommentPosted } from './index.js';

const context = () =>
  fakeContext({ config: { 'inbox.ttlSeconds': 60, 'mentions.enabled': true, 'delivery.gateway': 'live' } });

test('a mention reaches the one who is mentioned', async () => {
  const ctx = context();
  await onCommentPosted(ctx, { commentId: 'c', author: 'ada', text: 'look, @grace' });
  assert.deepEqual(await inbox(ctx, { name: 'grace' }), { notices: ['ada mentioned you'] });
});

test('a channel hears of a new follower', async () => {
  const ctx = context();
  await onChannelFollowed(ctx, { followerId: 'ada', channelId: 'c' });
  assert.deepEqual(await inbox(ctx, { name: 'c' }), { notices: ['ada follows you'] });
});
