/** @import { Comment, Route } from '../api.js' */

/** @type {Route<'comments', 'post'>} */
export async function post(ctx, posted) {
  if (posted.text.length > ctx.config('comment.maxLength')) throw ctx.error(400, 'the comment is too long');
  const { text } = await ctx.call('moderator', 'mask', { text: posted.text });
  const comment = { ...posted, text };
  await ctx.db.insert('comments', comment.commentId, comment);
  await ctx.cache.delete(`thread:${comment.threadId}`);
  await ctx.publish('comment.posted', comment);
  return { text };
}

/**
 * Comments stand in the order of the video, and those on the whole of it come last.
 * @type {Route<'comments', 'thread'>}
 */
export async function thread(ctx, { threadId }) {
  /** @type {Comment[] | null} */
  const cached = await ctx.cache.get(`thread:${threadId}`);
  if (cached) return { comments: cached };
  const comments = await ctx.db.query('comments', 'threadId', threadId);
  comments.sort((a, b) => placeOf(a) - placeOf(b));
  await ctx.cache.set(`thread:${threadId}`, comments, ctx.config('thread.cacheSeconds') * 1000);
  return { comments };
}

/** @param {Comment} comment */
function placeOf(comment) {
  return comment.atSeconds ?? Number.MAX_SAFE_INTEGER;
}
