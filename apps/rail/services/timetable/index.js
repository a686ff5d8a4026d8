/** @import { Route } from '../api.js' */

/** @type {Route<'timetable', 'next'>} */
export async function next(ctx, { courses, station, date, minute, count }) {
  const [{ dayType }, ...lists] = await Promise.all([
    ctx.call('calendar', 'dayType', { date }),
    ...courses.map((course) => ctx.db.query('trains', 'course', course)),
  ]);
  const earliest = minute + ctx.config('boarding.leadMinutes');
  const trains = lists
    .flat()
    .filter((train) => train.days.includes(dayType))
    .filter((train) => train.destination !== station && train.calls[station] >= earliest);
  await ctx.cpu(ctx.config('sort.costMs'));
  trains.sort((a, b) => a.calls[station] - b.calls[station] || (a.trainId < b.trainId ? -1 : 1));
  return { trains: trains.slice(0, count) };
}
