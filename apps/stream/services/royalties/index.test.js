import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { onViewCounted, statement } from './index.js';

const context = () =>
  fakeContext({
    tables: { payout_rates: { US: { milliCents: 8000 } } },
    config: { 'creator.sharePercent': 50, 'rates.fallbackCountry': 'US' },
  });

test('a creator gets a share of each view', async () => {
  const ctx = context();
  await onViewCounted(ctx, { sessionId: 's', channelId: 'c', country: 'FR' });
  assert.deepEqual(await statement(ctx, { channelId: 'c' }), { cents: 4 });
});

test('a channel with no views has earned nothing', async () => {
  assert.deepEqual(await statement(context(), { channelId: 'c' }), { cents: 0 });
});
