/** @import { Context, Notice, Route } from '../api.js' */

/** @type {Route<'notifier', 'onCommentPosted'>} */
export async function onCommentPosted(ctx, { commentId, author, text }) {
  const mentioned = ctx.config('mentions.enabled') ? (text.match(/@[\w-]+/g) ?? []) : [];
  for (const mention of mentioned) {
    await notify(ctx, mention.slice(1).toLowerCase(), { id: commentId, text: `${author} mentioned you` });
  }
  return {};
}

/** @type {Route<'notifier', 'onChannelFollowed'>} */
export async function onChannelFollowed(ctx, { followerId, channelId }) {
  await notify(ctx, channelId, { id: followerId, text: `${followerId} follows you` });
  return {};
}

/** @type {Route<'notifier', 'inbox'>} */
export async function inbox(ctx, { name }) {
  const notices = await noticesOf(ctx, name);
  return { notices: notices.map(({ text }) => text) };
}

/**
 * @param {Context} ctx
 * @param {string} name
 * @param {Notice} notice
 */
async function notify(ctx, name, notice) {
  /** @type {string} */
  const gateway = ctx.config('delivery.gateway');
  if (gateway !== 'live') return ctx.log.info(`the test gateway took ${notice.id}`);
  const notices = await noticesOf(ctx, name);
  if (notices.some(({ id }) => id === notice.id)) return;
  await ctx.cache.set(`inbox:${name}`, [...notices, notice], ctx.config('inbox.ttlSeconds') * 1000);
}

/**
 * @param {Context} ctx
 * @param {string} name
 * @returns {Promise<Notice[]>}
 */
async function noticesOf(ctx, name) {
  return (await ctx.cache.get(`inbox:${name}`)) ?? [];
}
