import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { minutes } from './index.js';

const context = () =>
  fakeContext({
    tables: { stations: { H: { changeMinutes: 4 } } },
    config: { 'change.bufferMinutes': 2, 'change.stepFreePercent': 150 },
  });

test('a step-free change takes longer', async () => {
  assert.deepEqual(await minutes(context(), { station: 'H', stepFree: true }), { minutes: 8 });
});

test('an unknown station is refused', async () => {
  await assert.rejects(minutes(context(), { station: 'X', stepFree: false }), { status: 404 });
});
