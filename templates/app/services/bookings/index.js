/** @import { Route } from '../api.js' */

/** @type {Route<'bookings', 'create'>} */
export async function create(ctx, { bookingId, showId, adults, children }) {
  const show = await ctx.call('shows', 'details', { showId });
  const fullCents = adults * show.adultCents + children * show.childCents;
  const percent = adults + children >= ctx.config('group.fromSeats') ? ctx.config('group.discountPercent') : 0;
  const totalCents = fullCents - Math.round((fullCents * percent) / 100);
  // A repeated request finds its key taken, and books nothing more.
  await ctx.db.insert('bookings', bookingId, { showId, adults, children, totalCents, status: 'paid' });
  await ctx.publish('booking.made', { bookingId, showId });
  return { totalCents };
}

/** @type {Route<'bookings', 'find'>} */
export async function find(ctx, { bookingId }) {
  const booking = await ctx.db.get('bookings', bookingId);
  if (!booking) throw ctx.error(404, `there is no booking ${bookingId}`);
  const issued = await ctx.db.get('codes', bookingId);
  return { ...booking, code: issued?.code ?? null };
}

/** @type {Route<'bookings', 'cancel'>} */
export async function cancel(ctx, { bookingId }) {
  const tx = await ctx.db.begin();
  try {
    const booking = await tx.lock('bookings', bookingId);
    if (!booking) throw ctx.error(404, `there is no booking ${bookingId}`);
    await tx.put('bookings', bookingId, { ...booking, status: 'cancelled' });
    await tx.commit();
    return { refundCents: booking.totalCents - ctx.config('cancellation.feeCents') };
  } finally {
    await tx.rollback();
  }
}

/** @type {Route<'bookings', 'onBooked'>} */
export async function onBooked(ctx, { bookingId, showId }) {
  const code = `${showId}-${bookingId.slice(-4)}`.toUpperCase();
  await ctx.db.put('codes', bookingId, { code });
  ctx.log.info(`issued a code for ${bookingId}`);
  return {};
}
