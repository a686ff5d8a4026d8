/** @import { Context, Route } from '../api.js' */

/**
 * A video is written into each follower's feed as it is published, so that reading a feed costs one look-up.
 * @type {Route<'feeds', 'onVideoPublished'>}
 */
export async function onVideoPublished(ctx, { videoId, channelId, title }) {
  const { follows } = await ctx.call('social', 'followers', { channelId });
  for (const { followerId, muted } of follows) {
    if (muted) continue;
    const others = (await entriesOf(ctx, followerId)).filter((known) => known.videoId !== videoId);
    const entries = [{ videoId, title }, ...others].slice(0, ctx.config('feed.length'));
    await ctx.cache.set(`feed:${followerId}`, entries, ctx.config('feed.ttlSeconds') * 1000);
  }
  return {};
}

/** @type {Route<'feeds', 'home'>} */
export async function home(ctx, { followerId }) {
  /** @type {string[] | null} */
  const rendered = await ctx.cache.get(`home:${followerId}`);
  if (rendered) return { titles: rendered };
  const titles = (await entriesOf(ctx, followerId)).map(({ title }) => title);
  await ctx.cache.set(`home:${followerId}`, titles, ctx.config('feed.cacheSeconds') * 1000);
  return { titles };
}

/**
 * @param {Context} ctx
 * @param {string} followerId
 * @returns {Promise<{ videoId: string, title: string }[]>}
 */
async function entriesOf(ctx, followerId) {
  return (await ctx.cache.get(`feed:${followerId}`)) ?? [];
}
