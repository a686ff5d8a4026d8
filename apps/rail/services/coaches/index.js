/** @import { Route } from '../api.js' */

const PLACES = 'ABCDEF';

/** @type {Route<'coaches', 'seats'>} */
export async function seats(ctx, { trainId, travelClass }) {
  const { coaches } = await ctx.call('fleet', 'formation', { trainId });
  const abreast = ctx.config('seats.abreast');
  const found = [];
  for (const coach of coaches) {
    if (coach.travelClass !== travelClass) continue;
    for (let index = 0; index < coach.rows * abreast; index++) {
      const place = index % abreast;
      const seat = `${coach.letter}${Math.floor(index / abreast) + 1}${PLACES[place]}`;
      found.push({ seat, window: place === 0 || place === abreast - 1 });
    }
  }
  return { seats: found };
}
