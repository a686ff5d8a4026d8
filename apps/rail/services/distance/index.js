/** @import { Route } from '../api.js' */

/** @type {Route<'distance', 'between'>} */
export async function between(ctx, { from, to }) {
  const { legs } = await ctx.call('network', 'path', { from, to });
  const metres = legs.reduce((total, leg) => total + leg.metres, 0);
  const km = Math.ceil(metres / ctx.config('charge.metresPerKm'));
  return { km: Math.max(km, ctx.config('charge.leastKm')) };
}
