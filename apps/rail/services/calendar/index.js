/** @import { DayType, Route } from '../api.js' */

const HOUR_MS = 3_600_000;

/**
 * A holiday has Sunday's trains and fares.
 * @type {Route<'calendar', 'dayType'>}
 */
export async function dayType(ctx, { date }) {
  const key = `day:${date}`;
  /** @type {DayType | null} */
  const cached = await ctx.cache.get(key);
  if (cached) return { dayType: cached };
  const { name } = await ctx.call('holidays', 'on', { date });
  const weekday = new Date(Date.parse(date) + ctx.config('zone.utcOffsetHours') * HOUR_MS).getUTCDay();
  const working = weekday === 6 ? 'saturday' : 'weekday';
  const found = name !== null || weekday === 0 ? 'sunday' : working;
  await ctx.cache.set(key, found, ctx.config('days.cacheSeconds') * 1000);
  return { dayType: found };
}
