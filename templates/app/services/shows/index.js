/** @import { Route, Show } from '../api.js' */

/** @type {Route<'shows', 'onDay'>} */
export async function onDay(ctx, { day }) {
  const key = `day:${day}`;
  /** @type {Show[] | null} */
  const cached = await ctx.cache.get(key);
  if (cached) return { shows: cached };
  const rows = await ctx.db.query('shows', 'day', day);
  const shows = rows.sort((a, b) => a.startMinute - b.startMinute);
  await ctx.cache.set(key, shows, ctx.config('programme.cacheSeconds') * 1000);
  return { shows };
}

/** @type {Route<'shows', 'details'>} */
export async function details(ctx, { showId }) {
  const show = await ctx.db.get('shows', showId);
  if (!show) throw ctx.error(404, `there is no show ${showId}`);
  return show;
}
