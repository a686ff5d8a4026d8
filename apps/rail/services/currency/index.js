/** @import { Route, Tables } from '../api.js' */

/** @type {Route<'currency', 'convert'>} */
export async function convert(ctx, { cents, currency }) {
  const key = `rate:${currency}`;
  /** @type {Tables['rates'] | null} */
  const cached = await ctx.cache.get(key);
  const rate = cached ?? (await ctx.db.get('rates', currency));
  if (!rate) throw ctx.error(400, `we do not sell in ${currency}`);
  if (!cached) await ctx.cache.set(key, rate, ctx.config('rates.cacheSeconds') * 1000);
  const exact = cents * rate.perEuro * (1 + ctx.config('rates.marginPercent') / 100);
  // Some currencies have no coin as small as a hundredth.
  return { cents: Math.round(exact / rate.step) * rate.step };
}
