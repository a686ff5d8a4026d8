import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onWatchTicked, stats } from './index.js';

const context = () => fakeContext({ config: { 'view.afterSeconds': 30, 'stats.cacheSeconds': 1 } });

test('half a minute makes a view', async () => {
  const ctx = context();
  await onWatchTicked(ctx, { sessionId: 's', sequence: 1, videoId: 'v', fromMs: 0, toMs: 40_000 });
  assert.deepEqual(await stats(ctx, { videoId: 'v' }), { views: 1, watchedSeconds: 40 });
});

test('a glance does not', async () => {
  const ctx = context();
  await onWatchTicked(ctx, { sessionId: 's', sequence: 1, videoId: 'v', fromMs: 0, toMs: 4000 });
  assert.deepEqual([(await stats(ctx, { videoId: 'v' })).views, ctx.published], [0, []]);
});
