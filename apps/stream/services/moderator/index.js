/** @import { Context, Route } from '../api.js' */

/** @type {Route<'moderator', 'onUploadCompleted'>} */
export async function onUploadCompleted(ctx, { videoId, channelId, title }) {
  const severities = await severitiesOf(ctx, title.split(' '));
  const score = severities.reduce((total, severity) => total + severity, 0);
  const approved = !ctx.config('review.enabled') || score < ctx.config('review.blockAt');
  if (!approved) ctx.log.info(`${videoId} blocked with a score of ${score}`);
  await ctx.publish('video.reviewed', { videoId, channelId, title, approved });
  return {};
}

/** @type {Route<'moderator', 'mask'>} */
export async function mask(ctx, { text }) {
  const words = text.split(' ');
  const severities = await severitiesOf(ctx, words);
  return { text: words.map((word, index) => (severities[index] > 0 ? '*'.repeat(word.length) : word)).join(' ') };
}

/**
 * @param {Context} ctx
 * @param {string[]} words
 */
async function severitiesOf(ctx, words) {
  const lowered = words.map((word) => word.toLowerCase());
  const rows = await ctx.db.getMany('terms', lowered);
  return rows.map((row) => row?.severity ?? 0);
}
