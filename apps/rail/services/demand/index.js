/** @import { Route } from '../api.js' */

const PEAKS = [
  { from: 420, until: 570 },
  { from: 990, until: 1110 },
];

/** @type {Route<'demand', 'percent'>} */
export async function percent(ctx, { date, minute }) {
  const { dayType } = await ctx.call('calendar', 'dayType', { date });
  if (dayType === 'sunday') return { percent: ctx.config('sunday.percent') };
  const inPeak = PEAKS.some(({ from, until }) => minute >= from && minute < until);
  const isDear = inPeak && dayType === 'weekday' && ctx.config('peak.enabled');
  return { percent: isDear ? ctx.config('peak.percent') : 100 };
}
