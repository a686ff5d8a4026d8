import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onMediaInspected, strip } from './index.js';

const context = () => fakeContext({ config: { 'strip.frames': 2, 'render.waitMs': 0 } });

test('thumbnails are spread over the video', async () => {
  const ctx = context();
  await onMediaInspected(ctx, { videoId: 'v', durationMs: 40_000 });
  assert.deepEqual(await strip(ctx, { videoId: 'v' }), { atSeconds: [10, 30] });
});

test('a video that is still processing has none', async () => {
  assert.deepEqual(await strip(context(), { videoId: 'v' }), { atSeconds: [] });
});
