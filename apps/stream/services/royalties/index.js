/** @import { Route } from '../api.js' */

/** @type {Route<'royalties', 'onViewCounted'>} */
export async function onViewCounted(ctx, { sessionId, channelId, country }) {
  /** @type {string} */
  const fallback = ctx.config('rates.fallbackCountry');
  const [own, usual] = await ctx.db.getMany('payout_rates', [String(country), fallback]);
  const rate = own ?? usual;
  if (!rate) throw ctx.error(422, `no rate for ${country}`);
  const milliCents = Math.floor((rate.milliCents * ctx.config('creator.sharePercent')) / 100);
  await ctx.db.insert('earnings', sessionId, { channelId, milliCents });
  return {};
}

/** @type {Route<'royalties', 'statement'>} */
export async function statement(ctx, { channelId }) {
  const lines = await ctx.db.query('earnings', 'channelId', channelId);
  const total = lines.reduce((all, line) => all + line.milliCents, 0);
  return { cents: Math.floor(total / 1000) };
}
