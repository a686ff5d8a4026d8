import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onUploadCompleted } from './index.js';

const context = () =>
  fakeContext({ config: { 'media.defaultFps': 25, 'media.maxHeight': 2160, 'events.topic': 'media.inspected' } });

test('the length follows from the frames', async () => {
  const ctx = context();
  await onUploadCompleted(ctx, { videoId: 'v', media: 'height=720;fps=25;frames=250;speech=hello' });
  assert.equal(ctx.published[0].message.durationMs, 10_000);
});

test('a file with no frames is refused', async () => {
  await assert.rejects(onUploadCompleted(context(), { videoId: 'v', media: 'height=720;frames=0' }), { status: 422 });
});
