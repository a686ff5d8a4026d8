/** @import { Context, Order, Route } from '../api.js' */

const DAY_MS = 86_400_000;

/** @type {Route<'refunds', 'quote'>} */
export async function quote(ctx, { orderId, today }) {
  return termsOf(ctx, await orderOf(ctx, orderId), today);
}

/**
 * Every step is safe to repeat.
 * @type {Route<'refunds', 'refund'>}
 */
export async function refund(ctx, { orderId, today, walletId }) {
  const order = await orderOf(ctx, orderId);
  const terms = termsOf(ctx, order, today);
  const tickets = await ctx.db.query('tickets', 'orderId', orderId);
  await Promise.all([
    ctx.db.put('orders', orderId, { ...order, status: 'refunded' }),
    ...tickets.map((ticket) => ctx.db.put('tickets', ticket.ticketId, { ...ticket, voided: true })),
    ctx.call('reservations', 'cancel', { reservationId: orderId }),
    ctx.call('wallet', 'credit', {
      walletId,
      entryId: `refund-${orderId}`,
      cents: terms.refundCents,
      reason: 'refund',
    }),
  ]);
  return terms;
}

/**
 * @param {Context} ctx
 * @param {string} orderId
 */
async function orderOf(ctx, orderId) {
  const order = await ctx.db.get('orders', orderId);
  if (!order || order.status === 'open') throw ctx.error(404, `no paid order ${orderId}`);
  return order;
}

/**
 * @param {Context} ctx
 * @param {Order} order
 * @param {string} today
 */
function termsOf(ctx, { date, totalCents }, today) {
  const days = (Date.parse(date) - Date.parse(today)) / DAY_MS;
  if (days < 1) throw ctx.error(409, 'it is too late for a refund');
  const feeCents =
    days >= ctx.config('fee.freeFromDays') ? 0 : Math.floor((totalCents * ctx.config('fee.percent')) / 100);
  return { refundCents: totalCents - feeCents, feeCents };
}
