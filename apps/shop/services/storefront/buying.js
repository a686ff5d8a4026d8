/** @import { Route } from '../api.js' */

/** @type {Route<'storefront', 'setCartItem'>} */
export async function setCartItem(ctx, { cartId, sku, quantity }) {
  if (!Number.isInteger(quantity) || quantity < 0) throw ctx.error(400, 'quantity must be a whole number');
  return ctx.call('cart', 'setItem', { cartId, sku, quantity });
}

/** @type {Route<'storefront', 'viewCart'>} */
export async function viewCart(ctx, { cartId, currency, coupon }) {
  const { items } = await ctx.call('cart', 'get', { cartId });
  const quote = await ctx.call('pricing', 'quote', { items, currency, coupon: coupon?.trim().toUpperCase() });
  return { items, quote };
}

/** @type {Route<'storefront', 'estimate'>} */
export async function estimate(ctx, { items, currency, country, coupon }) {
  return ctx.call('checkout', 'preview', { items, currency, country, coupon });
}

/** @type {Route<'storefront', 'checkout'>} */
export async function checkout(ctx, { token, ...purchase }) {
  const { userId } = await ctx.call('auth', 'verify', { token });
  return ctx.call('checkout', 'place', { ...purchase, userId });
}

/** @type {Route<'storefront', 'order'>} */
export async function order(ctx, { token, orderId }) {
  const { userId } = await ctx.call('auth', 'verify', { token });
  const [order, shipment] = await Promise.all([
    ctx.call('checkout', 'getOrder', { orderId, userId }),
    ctx.call('shipping', 'track', { orderId }).catch(() => null),
  ]);
  return { order, shipment };
}

/** @type {Route<'storefront', 'orders'>} */
export async function orders(ctx, { token }) {
  const { userId } = await ctx.call('auth', 'verify', { token });
  return ctx.call('checkout', 'history', { userId });
}
