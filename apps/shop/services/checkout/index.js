/** @import { Context, Order, Route } from '../api.js' */

/** @type {Route<'checkout', 'preview'>} */
export async function preview(ctx, { items, currency, country, coupon }) {
  if (items.length === 0) throw ctx.error(400, 'the basket is empty');
  const [quote, delivery] = await Promise.all([
    ctx.call('pricing', 'quote', { items, currency, coupon }),
    ctx.call('shipping', 'quote', { items, country }),
  ]);
  const shippingCents = quote.totalCents >= ctx.config('shipping.freeFromCents') ? 0 : delivery.cents;
  return { ...quote, shippingCents, payableCents: quote.totalCents + shippingCents };
}

/** @type {Route<'checkout', 'place'>} */
export async function place(ctx, { orderId, userId, cartId, currency, country, card, coupon }) {
  const placed = await ctx.db.get('orders', orderId);
  if (placed) return announce(ctx, placed, cartId);

  const { items } = await ctx.call('cart', 'get', { cartId });
  const { payableCents } = await preview(ctx, { items, currency, country, coupon });
  await ctx.call('inventory', 'reserve', { reservationId: orderId, items });
  try {
    await ctx.call('payment', 'charge', { paymentId: orderId, amountCents: payableCents, card });
  } catch (error) {
    await ctx.call('inventory', 'release', { reservationId: orderId });
    throw error;
  }
  const order = { orderId, userId, items, country, currency, payableCents, placedMs: ctx.now() };
  await ctx.db.put('orders', orderId, order);
  ctx.log.info(`order ${orderId} placed for ${payableCents} ${currency} cents`);
  return announce(ctx, order, cartId);
}

/** @type {Route<'checkout', 'getOrder'>} */
export async function getOrder(ctx, { orderId, userId }) {
  const order = await ctx.db.get('orders', orderId);
  if (order?.userId !== userId) throw ctx.error(404, `no order ${orderId}`);
  return order;
}

/** @type {Route<'checkout', 'history'>} */
export async function history(ctx, { userId }) {
  const all = await ctx.db.query('orders', 'userId', userId);
  const newestFirst = [...all].sort((a, b) => b.placedMs - a.placedMs);
  const spentCents = all.reduce((cents, order) => cents + order.payableCents, 0);
  return { orders: newestFirst.slice(0, ctx.config('history.pageSize')), spentCents };
}

/**
 * Both steps are safe to repeat, so a retried checkout finishes whatever the first attempt did not.
 * @param {Context} ctx
 * @param {Order} order
 * @param {string} cartId
 */
async function announce(ctx, order, cartId) {
  await ctx.publish('order.placed', order);
  await ctx.call('cart', 'clear', { cartId });
  return order;
}
