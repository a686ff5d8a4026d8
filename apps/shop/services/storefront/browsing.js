/** @import { Context, Route } from '../api.js' */

const RENDER_MS = 3;

/** @type {Route<'storefront', 'category'>} */
export async function category(ctx, { category, currency }) {
  const { products } = await ctx.call('catalog', 'list', { category });
  const skus = products.map((product) => product.sku);
  const [{ prices }, { inStock }] = await Promise.all([
    ctx.call('pricing', 'prices', { skus, currency }),
    ctx.call('inventory', 'levels', { skus }),
  ]);
  await ctx.cpu(RENDER_MS);
  return { products: products.map(({ sku, name }) => ({ sku, name, priceCents: prices[sku], inStock: inStock[sku] })) };
}

/** @type {Route<'storefront', 'product'>} */
export async function product(ctx, { sku, currency, country }) {
  const wantsRelated = ctx.config('features.relatedProducts');
  const [details, { prices }, { inStock }, related, delivery] = await Promise.all([
    ctx.call('catalog', 'get', { sku }),
    ctx.call('pricing', 'prices', { skus: [sku], currency }),
    ctx.call('inventory', 'levels', { skus: [sku] }),
    wantsRelated ? optional(ctx, ctx.call('search', 'related', { sku })) : null,
    optional(ctx, ctx.call('shipping', 'quote', { items: [{ sku, quantity: 1 }], country })),
  ]);
  return {
    sku,
    name: details.name,
    brand: details.brand?.name ?? 'House brand',
    priceCents: prices[sku],
    inStock: inStock[sku],
    related: related?.skus ?? null,
    delivery,
  };
}

/** @type {Route<'storefront', 'search'>} */
export async function search(ctx, { text, currency }) {
  const { hits } = await ctx.call('search', 'query', { text });
  if (hits.length === 0) return { results: [] };
  const { prices } = await ctx.call('pricing', 'prices', { skus: hits.map((hit) => hit.sku), currency });
  return { results: hits.map(({ sku, name }) => ({ sku, name, priceCents: prices[sku] })) };
}

/**
 * A page is still worth showing without this part.
 * @template T
 * @param {Context} ctx
 * @param {Promise<T>} part
 * @returns {Promise<T | null>}
 */
async function optional(ctx, part) {
  try {
    return await part;
  } catch (error) {
    ctx.log.warn(`page rendered without a part: ${String(error)}`);
    return null;
  }
}
