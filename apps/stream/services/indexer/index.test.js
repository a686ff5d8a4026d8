import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onVideoPublished, search } from './index.js';

const context = () =>
  fakeContext({ config: { 'results.limit': 10, 'results.cacheSeconds': 10, 'misses.cacheSeconds': 1 } });

test('a published video is found by the words of its title', async () => {
  const ctx = context();
  await onVideoPublished(ctx, { videoId: 'v', title: 'harbour at dawn' });
  assert.deepEqual(await search(ctx, { text: 'dawn harbour' }), { videoIds: ['v'] });
});

test('an unknown word finds nothing', async () => {
  assert.deepEqual(await search(context(), { text: 'dusk' }), { videoIds: [] });
});
