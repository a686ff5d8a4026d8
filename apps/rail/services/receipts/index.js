/** @import { Context, Route } from '../api.js' */

/** @type {Route<'receipts', 'render'>} */
export async function render(ctx, { orderId, customerId }) {
  const order = await ctx.db.get('orders', orderId);
  if (order?.customerId !== customerId) throw ctx.error(404, `no order ${orderId}`);
  const [{ name }, { taxCents }] = await Promise.all([
    ctx.call('customers', 'profile', { customerId }),
    ctx.call('tax', 'included', { cents: order.totalCents }),
  ]);
  const total = `Total ${money(ctx, order.totalCents)}, of which tax ${money(ctx, taxCents)}`;
  return { lines: [name, `${order.from} to ${order.to} on ${order.date}`, total] };
}

/**
 * @param {Context} ctx
 * @param {number} cents
 */
function money(ctx, cents) {
  return `${Math.floor(cents / 100)}${ctx.config('money.decimalMark')}${String(cents % 100).padStart(2, '0')} EUR`;
}
