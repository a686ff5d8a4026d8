/** @import { Item, Route } from '../api.js' */

/** @type {Route<'inventory', 'levels'>} */
export async function levels(ctx, { skus }) {
  const rows = await ctx.db.getMany('stock', skus);
  const safetyUnits = ctx.config('stock.safetyUnits');
  return { inStock: Object.fromEntries(skus.map((sku, index) => [sku, (rows[index]?.available ?? 0) > safetyUnits])) };
}

/** @type {Route<'inventory', 'reserve'>} */
export async function reserve(ctx, { reservationId, items }) {
  const tx = await ctx.db.begin();
  try {
    const isNew = await tx.insert('reservations', reservationId, { items });
    for (const { sku, quantity } of isNew ? inLockOrder(items) : []) {
      const row = await tx.lock('stock', sku);
      if (!row || row.available < quantity) throw ctx.error(409, `${sku} is out of stock`);
      const left = row.available - quantity;
      // A product that is still made is reordered before it runs out.
      const available = left < ctx.config('stock.reorderPoint') ? Math.max(left, row.reorderTo) : left;
      await tx.put('stock', sku, { ...row, available });
    }
    await tx.commit();
    return { units: unitsIn(items) };
  } catch (error) {
    await tx.rollback();
    throw error;
  }
}

/** @type {Route<'inventory', 'release'>} */
export async function release(ctx, { reservationId }) {
  const tx = await ctx.db.begin();
  try {
    const reservation = await tx.lock('reservations', reservationId);
    const items = reservation?.items ?? [];
    for (const { sku, quantity } of inLockOrder(items)) await tx.increment('stock', sku, 'available', quantity);
    await tx.delete('reservations', reservationId);
    await tx.commit();
    ctx.log.info(`released ${reservationId}`);
    return { units: unitsIn(items) };
  } finally {
    await tx.rollback();
  }
}

/**
 * Transactions that lock rows in the same order cannot deadlock.
 * @param {Item[]} items
 */
function inLockOrder(items) {
  return [...items].sort((a, b) => (a.sku < b.sku ? -1 : 1));
}

/** @param {Item[]} items */
function unitsIn(items) {
  return items.reduce((units, item) => units + item.quantity, 0);
}
