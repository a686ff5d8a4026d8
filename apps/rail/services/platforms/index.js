/** @import { Route } from '../api.js' */

/**
 * Each line has a pair of platforms at a station: the lower for outbound trains.
 * @type {Route<'platforms', 'assign'>}
 */
export async function assign(ctx, { station, trainIds }) {
  const [place, trains] = await Promise.all([ctx.db.get('stations', station), ctx.db.getMany('trains', trainIds)]);
  if (!place) throw ctx.error(404, `no station ${station}`);
  const platforms = [];
  for (const train of trains) {
    const [line, direction] = (train?.course ?? '').split(':');
    if (!(line in place.platforms)) throw ctx.error(422, `a train does not call at ${station}`);
    platforms.push(place.platforms[line] + (direction === 'in' ? ctx.config('inbound.offset') : 0));
  }
  return { platforms };
}
