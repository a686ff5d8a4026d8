import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { complete, putChunk } from './index.js';

const context = () =>
  fakeContext({ config: { 'chunks.ttlSeconds': 60, 'chunks.maxBytes': 2, 'events.topic': 'upload.completed' } });

test('a whole upload is announced', async () => {
  const ctx = context();
  await putChunk(ctx, { videoId: 'v', index: 0, data: 'ab' });
  assert.deepEqual(await complete(ctx, { videoId: 'v', chunks: 1, checksum: 293 }), { bytes: 2 });
  assert.equal(ctx.published[0].message.media, 'ab');
});

test('large chunks and gaps are refused', async () => {
  await assert.rejects(putChunk(context(), { videoId: 'v', index: 0, data: 'abc' }), { status: 413 });
  await assert.rejects(complete(context(), { videoId: 'v', chunks: 1, checksum: 0 }), { status: 409 });
});
