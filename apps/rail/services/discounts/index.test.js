import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { apply } from './index.js';

const context = () =>
  fakeContext({
    config: { 'infant.underAge': 5, 'child.underAge': 16 },
    calls: { 'railcards.percent': () => ({ percent: 25 }) },
  });

test('children pay half, and infants nothing', async () => {
  assert.deepEqual(await apply(context(), { cents: 1000, passengers: [{ age: 9 }, { age: 2 }] }), {
    passengerCents: [500, 0],
  });
});

test('a railcard takes off its share', async () => {
  assert.deepEqual(await apply(context(), { cents: 1000, passengers: [{ age: 40, railcard: 'RC-1' }] }), {
    passengerCents: [750],
  });
});
