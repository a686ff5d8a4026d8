/** @import { Context, Passenger, Route } from '../api.js' */

/** @type {Route<'discounts', 'apply'>} */
export async function apply(ctx, { cents, date, passengers }) {
  const passengerCents = [];
  for (const passenger of passengers) {
    const percent = await percentFor(ctx, passenger, date);
    passengerCents.push(cents - Math.floor((cents * percent) / 100));
  }
  return { passengerCents };
}

/**
 * @param {Context} ctx
 * @param {Passenger} passenger
 * @param {string} date
 */
async function percentFor(ctx, { age, railcard }, date) {
  if (age < ctx.config('infant.underAge')) return 100;
  if (age < ctx.config('child.underAge')) return 50;
  return railcard ? (await ctx.call('railcards', 'percent', { railcard, date })).percent : 0;
}
