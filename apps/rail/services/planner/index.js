/** @import { Context, Route } from '../api.js' */

/** @type {Route<'planner', 'plan'>} */
export async function plan(ctx, request) {
  if (request.from.toUpperCase() === request.to.toUpperCase()) throw ctx.error(400, 'the journey goes nowhere');
  const { rides, changeMinutes } = await ctx.call('router', 'connect', request);
  const steps = rides.map(
    ({ trainId, from, to, departs, arrives }) =>
      `${trainId} ${from} ${clock(ctx, departs)} to ${to} ${clock(ctx, arrives)}`,
  );
  return { steps, minutes: rides[rides.length - 1].arrives - rides[0].departs, changeMinutes };
}

/**
 * @param {Context} ctx
 * @param {number} minute
 */
function clock(ctx, minute) {
  const parts = [Math.floor(minute / 60), minute % 60];
  return parts.map((part) => String(part).padStart(2, '0')).join(ctx.config('time.separator'));
}
