/** @import { Product, Route } from '../api.js' */

const SERIALIZE_MS = 1;

/** @type {Route<'catalog', 'list'>} */
export async function list(ctx, { category }) {
  const key = `list:${category}`;
  /** @type {Product[] | null} */
  let products = await ctx.cache.get(key);
  if (!products) {
    products = await ctx.db.query('products', 'category', category);
    if (products.length === 0) throw ctx.error(404, `no category ${category}`);
    await ctx.cache.set(key, products, ctx.config('list.cacheSeconds') * 1000);
  }
  const page = products.slice(0, ctx.config('list.pageSize'));
  await ctx.cpu(SERIALIZE_MS);
  return { products: page };
}

/** @type {Route<'catalog', 'get'>} */
export async function get(ctx, { sku }) {
  const product = await ctx.db.get('products', sku);
  if (!product) throw ctx.error(404, `no product ${sku}`);
  return product;
}

/** @type {Route<'catalog', 'getMany'>} */
export async function getMany(ctx, { skus }) {
  if (skus.length > ctx.config('batch.maxSize')) throw ctx.error(400, `a batch of ${skus.length} is too large`);
  const rows = await ctx.db.getMany('products', skus);
  return { products: rows.filter((row) => row !== null) };
}
