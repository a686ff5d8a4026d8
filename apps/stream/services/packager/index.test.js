import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { manifest, onRenditionEncoded } from './index.js';

const context = () => fakeContext({ config: { 'segment.seconds': 6, 'manifest.cacheSeconds': 10 } });

test('a video is packaged once all its renditions are there', async () => {
  const ctx = context();
  await onRenditionEncoded(ctx, { videoId: 'v', height: 240, kbps: 300, durationMs: 12_000, of: 2 });
  assert.equal(ctx.published.length, 0);
  await onRenditionEncoded(ctx, { videoId: 'v', height: 480, kbps: 1100, durationMs: 12_000, of: 2 });
  assert.deepEqual(await manifest(ctx, { videoId: 'v', maxHeight: 360 }), {
    renditions: [{ height: 240, kbps: 300 }],
    segments: 2,
  });
});

test('an unknown video has no manifest', async () => {
  await assert.rejects(manifest(context(), { videoId: 'v' }), { status: 404 });
});
