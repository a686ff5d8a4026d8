/** @import { Route } from '../api.js' */

/** @type {Route<'fares', 'price'>} */
export async function price(ctx, { from, to, date, minute, travelClass }) {
  const [base, { percent }] = await Promise.all([
    ctx.call('tariffs', 'base', { from, to, travelClass }),
    ctx.call('demand', 'percent', { date, minute }),
  ]);
  const step = ctx.config('price.stepCents');
  return { cents: Math.round((base.cents * percent) / 100 / step) * step };
}
