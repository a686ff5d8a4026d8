/** @import { Route } from '../api.js' */

/** @type {Route<'quotes', 'quote'>} */
export async function quote(ctx, { passengers, currency, ...journey }) {
  if (passengers.length > ctx.config('party.maxSize')) throw ctx.error(400, 'a party that large books as a group');
  const fare = await ctx.call('fares', 'price', journey);
  const { passengerCents } = await ctx.call('discounts', 'apply', {
    cents: fare.cents,
    date: journey.date,
    passengers,
  });
  const totalCents = passengerCents.reduce((total, cents) => total + cents, 0);
  const [{ taxCents }, shown] = await Promise.all([
    ctx.call('tax', 'included', { cents: totalCents }),
    ctx.call('currency', 'convert', { cents: totalCents, currency }),
  ]);
  return { fareCents: fare.cents, passengerCents, totalCents, taxCents, shownCents: shown.cents };
}
