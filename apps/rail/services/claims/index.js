/** @import { Route } from '../api.js' */

/** The longest delay first. */
const BANDS = [
  { fromMinutes: 60, percent: 100 },
  { fromMinutes: 30, percent: 50 },
  { fromMinutes: 0, percent: 25 },
];

/** @type {Route<'claims', 'file'>} */
export async function file(ctx, { claimId, orderId, walletId }) {
  const order = await ctx.db.get('orders', orderId);
  if (order?.status !== 'paid') throw ctx.error(404, `no paid order ${orderId}`);
  const [delayMinutes] = (await ctx.call('realtime', 'delays', { trainIds: [order.trainId] })).minutes;
  if (delayMinutes < ctx.config('claims.fromMinutes')) return { delayMinutes, cents: 0 };
  const band = BANDS.find(({ fromMinutes }) => delayMinutes >= fromMinutes);
  const cents = Math.ceil((order.totalCents * (band?.percent ?? 0)) / 100);
  await ctx.db.insert('claims', claimId, { orderId, cents });
  await ctx.call('wallet', 'credit', { walletId, entryId: claimId, cents, reason: 'claim' });
  return { delayMinutes, cents };
}
