/** @import { Route } from '../api.js' */

/** The price of a kilometre falls with the distance. */
const BANDS = [
  { upToKm: 50, centsPerKm: 20 },
  { upToKm: Infinity, centsPerKm: 12 },
];

/** @type {Route<'tariffs', 'base'>} */
export async function base(ctx, { from, to, travelClass }) {
  const { km } = await ctx.call('distance', 'between', { from, to });
  let cents = ctx.config('fare.baseCents');
  let chargedKm = 0;
  for (const { upToKm, centsPerKm } of BANDS) {
    const inBand = Math.min(km, upToKm) - chargedKm;
    cents += inBand * centsPerKm;
    chargedKm += inBand;
  }
  return { cents: travelClass === 'first' ? Math.round((cents * ctx.config('fare.firstClassPercent')) / 100) : cents };
}
