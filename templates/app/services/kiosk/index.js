/** @import { Route } from '../api.js' */

const RENDER_MS = 4;

/** @type {Route<'kiosk', 'programme'>} */
export async function programme(ctx, { day }) {
  const { shows } = await ctx.call('shows', 'onDay', { day });
  await ctx.cpu(RENDER_MS);
  return {
    shows: shows.map(({ id, title, startMinute, adultCents }) => ({
      id,
      title,
      time: clockTime(startMinute),
      price: money(adultCents),
    })),
  };
}

/** @type {Route<'kiosk', 'book'>} */
export async function book(ctx, { bookingId, showId, adults, children }) {
  const maxSize = ctx.config('party.maxSize');
  if (adults + children > maxSize) throw ctx.error(400, `at most ${maxSize} seats can be booked at once`);
  const { totalCents } = await ctx.call('bookings', 'create', { bookingId, showId, adults, children });
  return { total: money(totalCents) };
}

/** @type {Route<'kiosk', 'ticket'>} */
export async function ticket(ctx, { bookingId }) {
  const { showId, adults, children, code, status } = await ctx.call('bookings', 'find', { bookingId });
  if (status === 'cancelled') throw ctx.error(410, 'this booking has been cancelled');
  const { title, startMinute, screen } = await ctx.call('shows', 'details', { showId });
  return { title, time: clockTime(startMinute), screen, seats: adults + children, code };
}

/** @type {Route<'kiosk', 'cancel'>} */
export async function cancel(ctx, { bookingId }) {
  const { refundCents } = await ctx.call('bookings', 'cancel', { bookingId });
  return { refund: money(refundCents) };
}

/** @param {number} minute */
function clockTime(minute) {
  return `${Math.floor(minute / 60)}:${String(minute % 60).padStart(2, '0')}`;
}

/** @param {number} cents */
function money(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}
