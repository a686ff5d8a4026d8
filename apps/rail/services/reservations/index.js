/** @import { Route } from '../api.js' */

/** @type {Route<'reservations', 'reserve'>} */
export async function reserve(ctx, { reservationId, count, trainId, date, travelClass }) {
  if (!(count >= 1 && count <= ctx.config('seats.maxCount'))) throw ctx.error(400, `cannot reserve ${count} seats`);
  const carriage = { trainId, date, travelClass };
  const { seats } = await ctx.call('seating', 'hold', { ...carriage, holder: reservationId, count });
  await ctx.db.put('reservations', reservationId, { ...carriage, seats });
  return { seats };
}

/** @type {Route<'reservations', 'cancel'>} */
export async function cancel(ctx, { reservationId }) {
  const reservation = await ctx.db.get('reservations', reservationId);
  if (!reservation) return { released: 0 };
  const { trainId, date, travelClass } = reservation;
  const answer = await ctx.call('seating', 'release', { trainId, date, travelClass, holder: reservationId });
  await ctx.db.delete('reservations', reservationId);
  return answer;
}
