/** @import { Context, Follow, Route } from '../api.js' */

/** @type {Route<'social', 'follow'>} */
export async function follow(ctx, { followerId, channelId, muted }) {
  if (followerId === channelId) throw ctx.error(400, 'a channel cannot follow itself');
  await ctx.db.put('follows', `${channelId}:${followerId}`, { followerId, channelId, muted });
  await forget(ctx, channelId);
  /** @type {'channel.followed'} */
  const topic = ctx.config('events.topic');
  await ctx.publish(topic, { followerId, channelId, muted });
  return {};
}

/** @type {Route<'social', 'unfollow'>} */
export async function unfollow(ctx, { followerId, channelId }) {
  await ctx.db.delete('follows', `${channelId}:${followerId}`);
  return forget(ctx, channelId);
}

/** @type {Route<'social', 'followers'>} */
export async function followers(ctx, { channelId }) {
  /** @type {Follow[] | null} */
  const cached = await ctx.cache.get(`followers:${channelId}`);
  if (cached) return { follows: cached };
  const follows = await ctx.db.query('follows', 'channelId', channelId);
  await ctx.cache.set(`followers:${channelId}`, follows, ctx.config('followers.cacheSeconds') * 1000);
  return { follows };
}

/**
 * @param {Context} ctx
 * @param {string} channelId
 */
async function forget(ctx, channelId) {
  await ctx.cache.delete(`followers:${channelId}`);
  return {};
}
