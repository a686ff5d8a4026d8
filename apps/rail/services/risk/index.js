/** @import { Route } from '../api.js' */

/** @type {Route<'risk', 'assess'>} */
export async function assess(ctx, { amountCents, card }) {
  if (!/^\d{15,16}$/.test(card)) throw ctx.error(400, 'that is not a card number');
  if (amountCents > ctx.config('amount.maxCents')) throw ctx.error(403, 'the amount is over the limit');
  const range = await ctx.db.get('card_ranges', card.slice(0, 6));
  if (range?.blocked) throw ctx.error(403, 'cards of that range are not accepted');
  return { challenged: amountCents >= ctx.config('challenge.fromCents') };
}
