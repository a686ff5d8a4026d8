import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { delays } from './index.js';

const context = (source) =>
  fakeContext({
    tables: { delays: { a: { seconds: 300 }, b: { seconds: 20 } } },
    config: { 'feed.source': source, 'delay.graceSeconds': 59 },
  });

test('delays are in minutes, and a short one is none', async () => {
  assert.deepEqual(await delays(context('signalling'), { trainIds: ['a', 'b'] }), { minutes: [5, 0] });
});

test('in the simulator every train is on time', async () => {
  assert.deepEqual(await delays(context('simulator'), { trainIds: ['a'] }), { minutes: [0] });
});
