/** @import { Route } from '../api.js' */

/** @type {Route<'ticketing', 'issue'>} */
export async function issue(ctx, { orderId }) {
  const order = await ctx.db.get('orders', orderId);
  if (order?.status !== 'paid') throw ctx.error(409, `${orderId} is not paid`);
  const { date, travelClass } = order;
  const length = Math.min(order.passengers, ctx.config('order.maxTickets'));
  const tickets = Array.from({ length }, (_, index) => ({ ticketId: `${orderId}-${index + 1}`, date, travelClass }));
  await Promise.all(
    tickets.map((ticket) => ctx.db.insert('tickets', ticket.ticketId, { ...ticket, orderId, voided: false })),
  );
  return ctx.call('barcodes', 'encode', { tickets });
}

/** @type {Route<'ticketing', 'barcodes'>} */
export async function barcodes(ctx, { orderId }) {
  const issued = await ctx.db.query('tickets', 'orderId', orderId);
  const tickets = issued.filter(({ voided }) => !voided);
  return tickets.length === 0 ? { barcodes: [] } : ctx.call('barcodes', 'encode', { tickets });
}
