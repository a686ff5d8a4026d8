import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../lib/testing.js';
import { book, programme } from './index.js';

test('the programme shows times and prices', async () => {
  const shows = [{ id: 's', title: 'Low Tide', startMinute: 1110, adultCents: 1200 }];
  const ctx = fakeContext({ calls: { 'shows.onDay': () => ({ shows }) } });
  assert.deepEqual(await programme(ctx, { day: 'mon' }), {
    shows: [{ id: 's', title: 'Low Tide', time: '18:30', price: '$12.00' }],
  });
});

test('a party that is too large is refused', async () => {
  const ctx = fakeContext({ config: { 'party.maxSize': 2 } });
  await assert.rejects(book(ctx, { bookingId: 'b', showId: 's', adults: 3, children: 0 }), { status: 400 });
});
