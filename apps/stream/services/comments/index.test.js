import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { post, thread } from './index.js';

const context = () =>
  fakeContext({
    config: { 'comment.maxLength': 5, 'thread.cacheSeconds': 30 },
    calls: { 'moderator.mask': (input) => input },
  });

test('a thread is in the order of the video', async () => {
  const ctx = context();
  await post(ctx, { commentId: 'a', threadId: 't', text: 'late', atSeconds: 50 });
  await post(ctx, { commentId: 'b', threadId: 't', text: 'early', atSeconds: 20 });
  assert.deepEqual(
    (await thread(ctx, { threadId: 't' })).comments.map(({ text }) => text),
    ['early', 'late'],
  );
});

test('a long comment is refused', async () => {
  await assert.rejects(post(context(), { commentId: 'a', threadId: 't', text: 'too long' }), { status: 400 });
});
