import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onMediaInspected, track } from './index.js';

const context = () => fakeContext({ config: { 'cues.offsetMs': 0, 'cues.decimalMark': '.' } });

test('lines are spread over the video', async () => {
  const ctx = context();
  await onMediaInspected(ctx, { videoId: 'v', durationMs: 25_000, speech: ['hello', 'goodbye'] });
  assert.deepEqual((await track(ctx, { videoId: 'v' })).cues, [
    { at: '0:00.000', text: 'Hello' },
    { at: '0:12.500', text: 'Goodbye' },
  ]);
});

test('a silent video has no cues', async () => {
  const ctx = context();
  await onMediaInspected(ctx, { videoId: 'v', durationMs: 1000, speech: [] });
  assert.deepEqual(await track(ctx, { videoId: 'v' }), { cues: [] });
});
