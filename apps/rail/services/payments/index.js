/** @import { Charge, Context, Route } from '../api.js' */

/** @type {Route<'payments', 'charge'>} */
export async function charge(ctx, request) {
  const authorization = await authorize(ctx, request);
  const { paymentId, amountCents } = request;
  const entry = { entryId: paymentId, from: `card:${paymentId}`, to: `sales:${paymentId}`, cents: amountCents };
  await ctx.call('ledger', 'post', entry);
  return authorization;
}

/** @type {Route<'payments', 'topUp'>} */
export async function topUp(ctx, { walletId, ...request }) {
  const authorization = await authorize(ctx, request);
  await ctx.call('wallet', 'credit', {
    walletId,
    entryId: request.paymentId,
    cents: request.amountCents,
    reason: 'top-up',
  });
  return authorization;
}

/**
 * @param {Context} ctx
 * @param {Charge} request
 */
async function authorize(ctx, { paymentId, amountCents, card }) {
  const { challenged } = await ctx.call('risk', 'assess', { amountCents, card });
  if (challenged) await ctx.sleep(ctx.config('challenge.waitMs'));
  const { code, feeCents } = await ctx.call('acquirer', 'authorize', { paymentId, amountCents, card });
  return { code, feeCents, challenged };
}
