import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { comment, putChunk, videoPage } from './index.js';

test('a page gives the length in minutes and seconds', async () => {
  const ctx = fakeContext({
    calls: { 'library.get': () => ({ title: 'Tides', status: 'live', durationMs: 135_000 }) },
  });
  assert.deepEqual(await videoPage(ctx, { videoId: 'v' }), { title: 'Tides', status: 'live', length: '2:15' });
});

test('a chunk needs a number', async () => {
  await assert.rejects(putChunk(fakeContext(), { videoId: 'v', index: -1, data: '' }), { status: 400 });
});

test('comments can be turned off', async () => {
  await assert.rejects(comment(fakeContext({ config: { 'features.comments': false } }), {}), { status: 403 });
});
