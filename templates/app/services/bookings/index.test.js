import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../lib/testing.js';
import { cancel, create } from './index.js';

const context = () =>
  fakeContext({
    config: { 'group.fromSeats': 4, 'group.discountPercent': 10, 'cancellation.feeCents': 100 },
    calls: { 'shows.details': () => ({ adultCents: 1000, childCents: 500 }) },
  });
const party = (adults) => ({ bookingId: 'b', showId: 's', adults, children: 0 });

test('a booking is priced and announced', async () => {
  const ctx = context();
  assert.deepEqual(await create(ctx, party(2)), { totalCents: 2000 });
  assert.deepEqual(ctx.published, [{ topic: 'booking.made', message: { bookingId: 'b', showId: 's' } }]);
});

test('a group gets a discount', async () => {
  assert.deepEqual(await create(context(), party(5)), { totalCents: 4500 });
});

test('a cancellation refunds all but the fee', async () => {
  const ctx = context();
  await create(ctx, party(1));
  assert.deepEqual(await cancel(ctx, { bookingId: 'b' }), { refundCents: 900 });
});
