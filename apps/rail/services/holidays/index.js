/** @import { Route } from '../api.js' */

/** @type {Route<'holidays', 'on'>} */
export async function on(ctx, { date }) {
  if (!/^\d{4}-\d\d-\d\d$/.test(date)) throw ctx.error(400, `${date} is not a date`);
  const [, month, day] = date.split('-');
  const holiday = await ctx.db.get('holidays', `${ctx.config('calendar.region')}:${month}-${day}`);
  return { name: holiday?.name ?? null };
}
