/** @import { Route } from '../api.js' */

/** @type {Route<'storefront', 'register'>} */
export async function register(ctx, { email, password, name }) {
  if (!/^[^@\s]+@[^@\s]+$/.test(email)) throw ctx.error(400, 'that is not an email address');
  return ctx.call('auth', 'register', { email: email.toLowerCase(), password, name });
}

/** @type {Route<'storefront', 'login'>} */
export async function login(ctx, { email, password }) {
  return ctx.call('auth', 'login', { email: String(email).toLowerCase(), password });
}

/** @type {Route<'storefront', 'logout'>} */
export async function logout(ctx, { token }) {
  return ctx.call('auth', 'logout', { token });
}

/** @type {Route<'storefront', 'loadGiftCard'>} */
export async function loadGiftCard(ctx, request) {
  if (!ctx.config('features.giftCards')) throw ctx.error(404, 'gift cards are not on sale');
  return ctx.call('payment', 'loadGiftCard', { ...request, card: request.card.replaceAll(' ', '') });
}

/** @type {Route<'storefront', 'giftCard'>} */
export async function giftCard(ctx, { giftCardId }) {
  return ctx.call('payment', 'balance', { giftCardId });
}

/** @type {Route<'storefront', 'hold'>} */
export async function hold(ctx, { reservationId, items }) {
  if (items.length === 0) throw ctx.error(400, 'there is nothing to hold');
  return ctx.call('inventory', 'reserve', { reservationId, items });
}

/** @type {Route<'storefront', 'cancelHold'>} */
export async function cancelHold(ctx, { reservationId }) {
  return ctx.call('inventory', 'release', { reservationId });
}

/** @type {Route<'storefront', 'inbox'>} */
export async function inbox(ctx, { reference }) {
  return ctx.call('notification', 'inbox', { reference });
}
