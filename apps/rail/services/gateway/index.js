/** @import { Context, Route } from '../api.js' */

/** @type {Route<'gateway', 'plan'>} */
export async function plan(ctx, { time, ...request }) {
  return ctx.call('planner', 'plan', { ...request, minute: minuteOf(ctx, time) });
}

/** @type {Route<'gateway', 'fare'>} */
export async function fare(ctx, { time, ...trip }) {
  return ctx.call('quotes', 'quote', { ...trip, minute: minuteOf(ctx, time) });
}

/** @type {Route<'gateway', 'departures'>} */
export async function departures(ctx, { station, date, time }) {
  return ctx.call('boards', 'departures', { station, date, minute: minuteOf(ctx, time) });
}

/** @type {Route<'gateway', 'login'>} */
export async function login(ctx, { email, pin }) {
  return ctx.call('sso', 'login', { email: email.toLowerCase(), pin });
}

/** @type {Route<'gateway', 'profile'>} */
export async function profile(ctx, { token }) {
  const { customerId } = await ctx.call('sso', 'verify', { token });
  return ctx.call('customers', 'profile', { customerId });
}

/** @type {Route<'gateway', 'receipt'>} */
export async function receipt(ctx, { token, orderId }) {
  const { customerId } = await ctx.call('sso', 'verify', { token });
  return ctx.call('receipts', 'render', { orderId, customerId });
}

/** @type {Route<'gateway', 'reserveSeats'>} */
export async function reserveSeats(ctx, request) {
  return ctx.call('reservations', 'reserve', request);
}

/** @type {Route<'gateway', 'cancelSeats'>} */
export async function cancelSeats(ctx, { reservationId }) {
  return ctx.call('reservations', 'cancel', { reservationId });
}

/** @type {Route<'gateway', 'book'>} */
export async function book(ctx, { time, ...booking }) {
  return ctx.call('booking', 'book', { ...booking, minute: minuteOf(ctx, time) });
}

/** @type {Route<'gateway', 'pay'>} */
export async function pay(ctx, { orderId, card }) {
  return ctx.call('booking', 'pay', { orderId, card: card.replaceAll(' ', '') });
}

/** @type {Route<'gateway', 'tickets'>} */
export async function tickets(ctx, { orderId }) {
  return ctx.call('ticketing', 'barcodes', { orderId });
}

/** @type {Route<'gateway', 'inspect'>} */
export async function inspect(ctx, request) {
  return ctx.call('inspection', 'check', request);
}

/** @type {Route<'gateway', 'topUp'>} */
export async function topUp(ctx, request) {
  if (!ctx.config('features.wallet')) throw ctx.error(404, 'wallets are not on offer');
  return ctx.call('payments', 'topUp', { ...request, card: request.card.replaceAll(' ', '') });
}

/** @type {Route<'gateway', 'balance'>} */
export async function balance(ctx, { walletId }) {
  return ctx.call('wallet', 'balance', { walletId });
}

/** @type {Route<'gateway', 'refundQuote'>} */
export async function refundQuote(ctx, { orderId, today }) {
  return ctx.call('refunds', 'quote', { orderId, today });
}

/** @type {Route<'gateway', 'refund'>} */
export async function refund(ctx, request) {
  return ctx.call('refunds', 'refund', request);
}

/** @type {Route<'gateway', 'claim'>} */
export async function claim(ctx, request) {
  return ctx.call('claims', 'file', request);
}

/**
 * @param {Context} ctx
 * @param {string} time
 */
function minuteOf(ctx, time) {
  const [, hours, minutes] = /^(\d\d):(\d\d)$/.exec(time) ?? [];
  if (!hours) throw ctx.error(400, `${time} is not a time`);
  return Number(hours) * 60 + Number(minutes) + ctx.config('clock.offsetMinutes');
}
