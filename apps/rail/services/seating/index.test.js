import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { hold, release } from './index.js';

const seats = [
  { seat: 'aisle', window: false },
  { seat: 'window', window: true },
];
const context = () =>
  fakeContext({ config: { 'seats.windowFirst': true }, calls: { 'coaches.seats': () => ({ seats }) } });

test('window seats go first, and none goes twice', async () => {
  const ctx = context();
  assert.deepEqual(await hold(ctx, { trainId: 't', holder: 'a', count: 1 }), { seats: ['window'] });
  assert.deepEqual(await hold(ctx, { trainId: 't', holder: 'b', count: 1 }), { seats: ['aisle'] });
  await assert.rejects(hold(ctx, { trainId: 't', holder: 'c', count: 1 }), { status: 409 });
});

test('a holder gives back their own seats', async () => {
  const ctx = context();
  await hold(ctx, { trainId: 't', holder: 'a', count: 2 });
  assert.deepEqual(await release(ctx, { trainId: 't', holder: 'a' }), { released: 2 });
});
