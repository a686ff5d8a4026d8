/** @import { Context, Item, Route } from '../api.js' */

/** @type {Route<'cart', 'setItem'>} */
export async function setItem(ctx, { cartId, sku, quantity }) {
  if (quantity > ctx.config('cart.maxQuantity')) throw ctx.error(400, `${quantity} of one product is too many`);
  await ctx.call('catalog', 'get', { sku });
  const others = (await load(ctx, cartId)).filter((item) => item.sku !== sku);
  const items = quantity > 0 ? [...others, { sku, quantity }] : others;
  await save(ctx, cartId, items);
  return { items };
}

/** @type {Route<'cart', 'get'>} */
export async function get(ctx, { cartId }) {
  const items = await load(ctx, cartId);
  return { items };
}

/** @type {Route<'cart', 'clear'>} */
export async function clear(ctx, { cartId }) {
  await ctx.cache.delete(`cart:${cartId}`);
  return {};
}

/**
 * @param {Context} ctx
 * @param {string} cartId
 * @returns {Promise<Item[]>}
 */
async function load(ctx, cartId) {
  /** @type {{ items: Item[] } | null} */
  const stored = await ctx.cache.get(`cart:${cartId}`);
  return stored?.items ?? [];
}

/**
 * @param {Context} ctx
 * @param {string} cartId
 * @param {Item[]} items
 */
async function save(ctx, cartId, items) {
  const ttlMs = ctx.config('cart.ttlSeconds') * 1000;
  await ctx.cache.set(`cart:${cartId}`, { items, savedMs: ctx.now() }, ttlMs);
}
