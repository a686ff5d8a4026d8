/** @import { Context, Route } from '../api.js' */

const LABEL_MS = 3;

/** @type {Route<'shipping', 'quote'>} */
export async function quote(ctx, { items, country }) {
  const tariff = await tariffFor(ctx, country);
  const { products } = await ctx.call('catalog', 'getMany', { skus: items.map((item) => item.sku) });
  const weights = new Map(products.map((product) => [product.sku, product.weightGrams]));
  let grams = ctx.config('parcel.packagingGrams');
  for (const { sku, quantity } of items) {
    const weightGrams = weights.get(sku);
    if (weightGrams === undefined) throw ctx.error(422, `the weight of ${sku} is unknown`);
    grams += weightGrams * quantity;
  }
  const kilos = Math.ceil(grams / 1000);
  return { cents: tariff.baseCents + kilos * tariff.perKiloCents, days: tariff.days };
}

/** @type {Route<'shipping', 'onOrderPlaced'>} */
export async function onOrderPlaced(ctx, { orderId, country }) {
  const tx = await ctx.db.begin();
  try {
    // A label costs money, so the lock keeps a redelivered event from printing a second one.
    if (await tx.lock('shipments', orderId)) return {};
    const { carrier, days } = await tariffFor(ctx, country);
    await ctx.cpu(LABEL_MS);
    const trackingCode = `${country}-${orderId.slice(-8).toUpperCase()}`;
    await tx.put('shipments', orderId, { orderId, carrier, trackingCode, days });
    await tx.commit();
    ctx.log.info(`order ${orderId} handed to ${carrier}`);
    return {};
  } finally {
    await tx.rollback();
  }
}

/** @type {Route<'shipping', 'track'>} */
export async function track(ctx, { orderId }) {
  const shipment = await ctx.db.get('shipments', orderId);
  if (!shipment) throw ctx.error(404, `order ${orderId} has not shipped`);
  return shipment;
}

/**
 * @param {Context} ctx
 * @param {string} country
 */
async function tariffFor(ctx, country) {
  if (country !== 'US' && !ctx.config('features.international')) throw ctx.error(422, 'we ship within the US only');
  const tariff = await ctx.db.get('tariffs', country);
  if (!tariff) throw ctx.error(422, `we do not ship to ${country}`);
  return tariff;
}
