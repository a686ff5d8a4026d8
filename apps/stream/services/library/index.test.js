import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { get, onVideoPackaged, onVideoReviewed, rename } from './index.js';

const context = () => fakeContext({ config: { 'video.cacheSeconds': 20, 'events.topic': 'video.published' } });

test('a video goes live once it is reviewed and packaged', async () => {
  const ctx = context();
  await onVideoReviewed(ctx, { videoId: 'v', channelId: 'c', title: 'Tides', approved: true });
  assert.equal((await get(ctx, { videoId: 'v' })).status, 'processing');
  await onVideoPackaged(ctx, { videoId: 'v', durationMs: 1000 });
  assert.equal((await get(ctx, { videoId: 'v' })).status, 'live');
});

test('its channel can rename a video', async () => {
  const ctx = context();
  await onVideoReviewed(ctx, { videoId: 'v', channelId: 'c', title: 'Tides', approved: true });
  await rename(ctx, { videoId: 'v', channelId: 'c', title: 'Waves' });
  assert.equal(ctx.tables.videos.v.title, 'Waves');
});
