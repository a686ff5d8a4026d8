/** @import { Route } from '../api.js' */

/** @type {Route<'booking', 'book'>} */
export async function book(ctx, { token, ...request }) {
  if (!ctx.config('sales.open')) throw ctx.error(409, 'sales are closed');
  const { customerId } = await ctx.call('sso', 'verify', { token });
  return ctx.call('orders', 'open', { ...request, customerId });
}

/**
 * Every step is safe to repeat, so a second attempt finishes whatever the first did not.
 * @type {Route<'booking', 'pay'>}
 */
export async function pay(ctx, { orderId, card }) {
  const order = await ctx.call('orders', 'get', { orderId });
  const { code } = await ctx.call('payments', 'charge', { paymentId: orderId, amountCents: order.totalCents, card });
  await ctx.call('orders', 'markPaid', { orderId });
  const { barcodes } = await ctx.call('ticketing', 'issue', { orderId });
  return { code, barcodes };
}
