import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { beat, resume } from './index.js';

const context = () =>
  fakeContext({ config: { 'position.ttlSeconds': 60, 'resume.rewindMs': 5000, 'events.topic': 'watch.ticked' } });

test('a video resumes a little before where it stopped', async () => {
  const ctx = context();
  await beat(ctx, { sessionId: 's', sequence: 1, positionMs: 20_000 });
  assert.deepEqual(await resume(ctx, { sessionId: 's' }), { positionMs: 15_000 });
  assert.equal(ctx.published[0].message.toMs, 20_000);
});

test('an unwatched video starts at the beginning', async () => {
  assert.deepEqual(await resume(context(), { sessionId: 's' }), { positionMs: 0 });
});
