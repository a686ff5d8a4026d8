/** @import { Carriage, Route } from '../api.js' */

/** @type {Route<'seating', 'hold'>} */
export async function hold(ctx, { holder, count, ...carriage }) {
  const { seats } = await ctx.call('coaches', 'seats', carriage);
  const tx = await ctx.db.begin();
  try {
    const others = without((await tx.lock('seat_maps', keyOf(carriage)))?.holders, holder);
    const free = seats.filter(({ seat }) => !(seat in others));
    if (free.length < count) throw ctx.error(409, `${carriage.trainId} is full`);
    if (ctx.config('seats.windowFirst')) free.sort((a, b) => Number(b.window) - Number(a.window));
    const taken = free.slice(0, count).map(({ seat }) => seat);
    const holders = { ...others, ...Object.fromEntries(taken.map((seat) => [seat, holder])) };
    await tx.put('seat_maps', keyOf(carriage), { holders });
    await tx.commit();
    return { seats: taken };
  } finally {
    await tx.rollback();
  }
}

/** @type {Route<'seating', 'release'>} */
export async function release(ctx, { holder, ...carriage }) {
  const tx = await ctx.db.begin();
  try {
    const before = (await tx.lock('seat_maps', keyOf(carriage)))?.holders ?? {};
    const left = without(before, holder);
    await tx.put('seat_maps', keyOf(carriage), { holders: left });
    await tx.commit();
    return { released: Object.keys(before).length - Object.keys(left).length };
  } finally {
    await tx.rollback();
  }
}

/** @param {Carriage} carriage */
function keyOf({ trainId, date, travelClass }) {
  return `${trainId}:${date}:${travelClass}`;
}

/**
 * @param {Record<string, string> | undefined} holders
 * @param {string} holder
 */
function without(holders, holder) {
  return Object.fromEntries(Object.entries(holders ?? {}).filter(([, other]) => other !== holder));
}
