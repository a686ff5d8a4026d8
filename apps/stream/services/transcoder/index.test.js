import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onMediaInspected } from './index.js';

const context = () =>
  fakeContext({ config: { 'bitrate.percent': 50, 'encode.passes': 1, 'events.topic': 'rendition.encoded' } });

test('a small source gets the lowest rung alone', async () => {
  const ctx = context();
  await onMediaInspected(ctx, { videoId: 'v', height: 360, durationMs: 1000 });
  assert.deepEqual(
    ctx.published.map(({ message }) => [message.height, message.kbps]),
    [[240, 150]],
  );
});

test('a tiny source is refused', async () => {
  await assert.rejects(onMediaInspected(context(), { videoId: 'v', height: 100, durationMs: 1000 }), { status: 422 });
});
