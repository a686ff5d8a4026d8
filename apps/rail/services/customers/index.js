/** @import { Route } from '../api.js' */

/** @type {Route<'customers', 'profile'>} */
export async function profile(ctx, { customerId }) {
  const customer = await ctx.db.get('customers', customerId);
  if (!customer) throw ctx.error(404, `no customer ${customerId}`);
  const lowerTier = customer.points >= ctx.config('tier.silverFrom') ? 'silver' : 'blue';
  return { name: customer.name, tier: customer.points >= ctx.config('tier.goldFrom') ? 'gold' : lowerTier };
}

/** @type {Route<'customers', 'onOrderPaid'>} */
export async function onOrderPaid(ctx, { orderId, totalCents }) {
  const points = Math.floor(totalCents / 100) * ctx.config('points.perEuro');
  await ctx.db.insert('points', orderId, { points });
  return {};
}
