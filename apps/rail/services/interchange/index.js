/** @import { Route } from '../api.js' */

/** @type {Route<'interchange', 'minutes'>} */
export async function minutes(ctx, { station, stepFree }) {
  const row = await ctx.db.get('stations', station);
  if (!row) throw ctx.error(404, `no station ${station}`);
  const walk = stepFree
    ? Math.ceil((row.changeMinutes * ctx.config('change.stepFreePercent')) / 100)
    : row.changeMinutes;
  return { minutes: walk + ctx.config('change.bufferMinutes') };
}
