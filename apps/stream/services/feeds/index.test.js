import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { home, onVideoPublished } from './index.js';

const context = () =>
  fakeContext({
    config: { 'feed.length': 5, 'feed.ttlSeconds': 60, 'feed.cacheSeconds': 1 },
    calls: { 'social.followers': () => ({ follows: [{ followerId: 'ada', muted: false }] }) },
  });

test('the newest video comes first, and each only once', async () => {
  const ctx = context();
  for (const videoId of ['a', 'b', 'b']) await onVideoPublished(ctx, { videoId, channelId: 'c', title: videoId });
  assert.deepEqual(await home(ctx, { followerId: 'ada' }), { titles: ['b', 'a'] });
});

test('a stranger has an empty feed', async () => {
  assert.deepEqual(await home(context(), { followerId: 'eve' }), { titles: [] });
});
