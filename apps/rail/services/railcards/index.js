/** @import { Route } from '../api.js' */

/**
 * A card that is unknown or has lapsed is worth nothing, but is no reason to lose the sale.
 * @type {Route<'railcards', 'percent'>}
 */
export async function percent(ctx, { railcard, date }) {
  if (!ctx.config('railcards.accepted')) return { percent: 0 };
  const card = await ctx.db.get('railcards', railcard.toUpperCase());
  return { percent: card && date <= card.validUntil ? card.percent : 0 };
}
