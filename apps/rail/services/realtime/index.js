/** @import { Route } from '../api.js' */

/** Each worker has one line to the signalling centre, which takes this long to answer. */
const FEED_MS = 100;

/** @type {Route<'realtime', 'delays'>} */
export async function delays(ctx, { trainIds }) {
  await ctx.sleep(FEED_MS);
  /** @type {string} */
  const source = ctx.config('feed.source');
  if (source !== 'signalling') return { minutes: trainIds.map(() => 0) };
  const rows = await ctx.db.getMany('delays', trainIds);
  const seconds = rows.map((row) => row?.seconds ?? 0);
  return { minutes: seconds.map((late) => (late > ctx.config('delay.graceSeconds') ? Math.floor(late / 60) : 0)) };
}
