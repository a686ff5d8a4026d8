import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { cancel, reserve } from './index.js';

const context = () =>
  fakeContext({
    config: { 'seats.maxCount': 4 },
    calls: { 'seating.hold': () => ({ seats: ['A1A'] }), 'seating.release': () => ({ released: 1 }) },
  });

test('a reservation can be cancelled once', async () => {
  const ctx = context();
  await reserve(ctx, { reservationId: 'r', trainId: 't', count: 1 });
  assert.deepEqual(
    [await cancel(ctx, { reservationId: 'r' }), await cancel(ctx, { reservationId: 'r' })],
    [{ released: 1 }, { released: 0 }],
  );
});

test('too many seats are refused', async () => {
  await assert.rejects(reserve(context(), { reservationId: 'r', count: 5 }), { status: 400 });
});
