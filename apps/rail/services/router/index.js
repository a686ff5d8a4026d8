/** @import { Route } from '../api.js' */

/** @type {Route<'router', 'connect'>} */
export async function connect(ctx, { from, to, date, minute, stepFree }) {
  const { legs } = await ctx.call('network', 'path', { from, to });
  if (legs.length > ctx.config('route.maxLegs')) throw ctx.error(422, 'that takes too many changes');
  const rides = [];
  let changeMinutes = 0;
  let ready = minute;
  for (const leg of legs) {
    if (rides.length > 0) {
      changeMinutes = (await ctx.call('interchange', 'minutes', { station: leg.from, stepFree })).minutes;
      ready += changeMinutes;
    }
    const wanted = { courses: [leg.course], station: leg.from, date, minute: ready, count: 1 };
    const [train] = (await ctx.call('timetable', 'next', wanted)).trains;
    if (!train) throw ctx.error(404, `no more trains from ${leg.from}`);
    ready = train.calls[leg.to];
    rides.push({ trainId: train.trainId, from: leg.from, to: leg.to, departs: train.calls[leg.from], arrives: ready });
  }
  return { rides, changeMinutes };
}
