import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { follow, followers } from './index.js';

const context = () => fakeContext({ config: { 'followers.cacheSeconds': 30, 'events.topic': 'channel.followed' } });

test('a follower is listed', async () => {
  const ctx = context();
  await follow(ctx, { followerId: 'ada', channelId: 'c', muted: true });
  assert.deepEqual((await followers(ctx, { channelId: 'c' })).follows, [
    { followerId: 'ada', channelId: 'c', muted: true },
  ]);
});

test('a channel cannot follow itself', async () => {
  await assert.rejects(follow(context(), { followerId: 'c', channelId: 'c', muted: false }), { status: 400 });
});
