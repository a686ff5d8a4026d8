/** @import { Route } from '../api.js' */

/** Each worker has one line to the bank, which takes this long to answer. */
const BANK_MS = 105;

/** @type {Route<'acquirer', 'authorize'>} */
export async function authorize(ctx, { amountCents, card }) {
  await ctx.sleep(BANK_MS);
  if (card.endsWith('0002')) throw ctx.error(402, 'the card was declined');
  const feeCents = Math.ceil((amountCents * ctx.config('fee.basisPoints')) / 10_000);
  return { code: `${ctx.config('bank.environment')}-${card.slice(-4)}`, feeCents };
}

/**
 * Ticket machines ask this, to know whether to take cards.
 * @type {Route<'acquirer', 'status'>}
 */
export async function status(ctx, { terminal }) {
  await ctx.sleep(BANK_MS);
  return { online: terminal.startsWith('machine-') };
}
