import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { mask, onUploadCompleted } from './index.js';

const context = () =>
  fakeContext({
    tables: { terms: { scam: { severity: 9 } } },
    config: { 'review.blockAt': 5, 'review.enabled': true },
  });

test('a title with a grave term is not approved', async () => {
  const ctx = context();
  for (const title of ['a scam', 'a walk']) await onUploadCompleted(ctx, { videoId: 'v', channelId: 'c', title });
  assert.deepEqual(
    ctx.published.map(({ message }) => message.approved),
    [false, true],
  );
});

test('listed terms are masked', async () => {
  assert.deepEqual(await mask(context(), { text: 'no scam here' }), { text: 'no **** here' });
});
