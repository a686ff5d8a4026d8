/** @import { Context, Route } from '../api.js' */

const RANK_MS = 0.4;
const RELATED_COUNT = 4;

/** @type {Route<'search', 'query'>} */
export async function query(ctx, { text }) {
  const skus = await rank(ctx, termsOf(text));
  const best = skus.slice(0, ctx.config('results.limit'));
  if (best.length === 0) return { hits: [] };
  const { products } = await ctx.call('catalog', 'getMany', { skus: best });
  ctx.log.info(`${skus.length} matches for "${text}"`);
  return { hits: products.map(({ sku, name }) => ({ sku, name })) };
}

/** @type {Route<'search', 'related'>} */
export async function related(ctx, { sku }) {
  const product = await ctx.call('catalog', 'get', { sku });
  const similar = await rank(ctx, termsOf(product.name));
  return { skus: similar.filter((other) => other !== sku).slice(0, RELATED_COUNT) };
}

/** @param {string} text */
function termsOf(text) {
  const words = text.toLowerCase().match(/[a-z]+/g) ?? [];
  return [...new Set(words)];
}

/**
 * Products that match more terms come first.
 * @param {Context} ctx
 * @param {string[]} terms
 */
async function rank(ctx, terms) {
  /** @type {Map<string, number>} */
  const scores = new Map();
  for (const postings of await ctx.db.getMany('postings', terms)) {
    for (const sku of postings?.skus ?? []) scores.set(sku, (scores.get(sku) ?? 0) + 1);
  }
  await ctx.cpu(RANK_MS * scores.size);
  return [...scores].sort(([a, scoreA], [b, scoreB]) => scoreB - scoreA || (a < b ? -1 : 1)).map(([sku]) => sku);
}
