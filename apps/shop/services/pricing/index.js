/** @import { Context, Route } from '../api.js' */

const RULES_MS = 2;

/** @type {Route<'pricing', 'prices'>} */
export async function prices(ctx, { skus, currency }) {
  const [rows, rate] = await Promise.all([ctx.db.getMany('prices', skus), rateOf(ctx, currency)]);
  /** @type {Record<string, number>} */
  const found = {};
  for (const [index, row] of rows.entries()) {
    if (row) found[skus[index]] = Math.round(row.cents * rate);
  }
  await ctx.cpu(RULES_MS);
  return { prices: found };
}

/** @type {Route<'pricing', 'quote'>} */
export async function quote(ctx, { items, currency, coupon }) {
  const unit = await prices(ctx, { skus: items.map((item) => item.sku), currency });
  let subtotalCents = 0;
  for (const { sku, quantity } of items) {
    if (!(sku in unit.prices)) throw ctx.error(404, `no price for ${sku}`);
    if (!(quantity > 0)) throw ctx.error(400, `no quantity for ${sku}`);
    subtotalCents += unit.prices[sku] * quantity;
  }
  const discountCents = await discountOf(ctx, coupon, subtotalCents);
  const taxCents = Math.round(((subtotalCents - discountCents) * ctx.config('tax.basisPoints')) / 10_000);
  return { subtotalCents, discountCents, taxCents, totalCents: subtotalCents - discountCents + taxCents };
}

/**
 * @param {Context} ctx
 * @param {string} currency
 * @returns {Promise<number>}
 */
async function rateOf(ctx, currency) {
  const key = `rate:${currency}`;
  /** @type {number | null} */
  const cached = await ctx.cache.get(key);
  if (cached) return cached;
  const row = await ctx.db.get('rates', currency);
  if (!row) throw ctx.error(400, `we do not sell in ${currency}`);
  await ctx.cache.set(key, row.perDollar, ctx.config('rates.cacheSeconds') * 1000);
  return row.perDollar;
}

/**
 * An unknown coupon is worth nothing, but is no reason to lose the sale.
 * @param {Context} ctx
 * @param {string | undefined} code
 * @param {number} subtotalCents
 */
async function discountOf(ctx, code, subtotalCents) {
  if (!code || !ctx.config('features.coupons')) return 0;
  const coupon = await ctx.db.get('coupons', code);
  if (!coupon || subtotalCents < coupon.minimumCents) return 0;
  return Math.floor((subtotalCents * coupon.percent) / 100);
}
