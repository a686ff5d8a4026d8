/** @import { Route } from '../api.js' */

/** @type {Record<string, { onTime: string, late: string }>} */
const WORDS = { en: { onTime: 'On time', late: 'min late' }, de: { onTime: 'Pünktlich', late: 'Min. später' } };

/** @type {Route<'boards', 'departures'>} */
export async function departures(ctx, { station, date, minute }) {
  const [{ code, name, platforms: lines }] = (await ctx.call('stations', 'lookup', { codes: [station] })).stations;
  const courses = Object.keys(lines).flatMap((line) => [`${line}:out`, `${line}:in`]);
  const count = ctx.config('board.rows');
  const { trains } = await ctx.call('timetable', 'next', { courses, station: code, date, minute, count });
  const trainIds = trains.map((train) => train.trainId);
  const [{ minutes }, { platforms }] = await Promise.all([
    ctx.call('realtime', 'delays', { trainIds }),
    ctx.call('platforms', 'assign', { station: code, trainIds }),
  ]);
  const words = WORDS[ctx.config('status.language')];
  const rows = trains.map(({ trainId, destination }, index) => {
    const status = minutes[index] > 0 ? `${minutes[index]} ${words.late}` : words.onTime;
    return { trainId, destination, platform: platforms[index], status };
  });
  return { station: name, rows };
}
