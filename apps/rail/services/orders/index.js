/** @import { Order, Route } from '../api.js' */

/** @type {Route<'orders', 'open'>} */
export async function open(ctx, { orderId, customerId, trainId, ...trip }) {
  const { from, to, date, travelClass } = trip;
  const passengers = trip.passengers.filter(({ age }) => age >= ctx.config('seats.fromAge')).length;
  const [{ totalCents }, { seats }] = await Promise.all([
    ctx.call('quotes', 'quote', trip),
    ctx.call('reservations', 'reserve', { reservationId: orderId, trainId, date, travelClass, count: passengers }),
  ]);
  /** @type {Order} */
  const order = {
    orderId,
    customerId,
    trainId,
    from,
    to,
    date,
    travelClass,
    passengers,
    totalCents,
    seats,
    status: 'open',
  };
  await ctx.db.put('orders', orderId, order);
  return order;
}

/** @type {Route<'orders', 'get'>} */
export async function get(ctx, { orderId }) {
  const order = await ctx.db.get('orders', orderId);
  if (!order) throw ctx.error(404, `no order ${orderId}`);
  return order;
}

/** @type {Route<'orders', 'markPaid'>} */
export async function markPaid(ctx, { orderId }) {
  const order = await get(ctx, { orderId });
  if (order.status === 'refunded') throw ctx.error(409, `${orderId} has been refunded`);
  await ctx.db.put('orders', orderId, { ...order, status: 'paid' });
  await ctx.publish('order.paid', { orderId, totalCents: order.totalCents });
  return {};
}
