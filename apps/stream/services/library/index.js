/** @import { Context, Route, Video } from '../api.js' */

/** @type {Route<'library', 'onVideoReviewed'>} */
export async function onVideoReviewed(ctx, review) {
  return merge(ctx, review.videoId, review);
}

/** @type {Route<'library', 'onVideoPackaged'>} */
export async function onVideoPackaged(ctx, { videoId, durationMs }) {
  return merge(ctx, videoId, { videoId, durationMs });
}

/** @type {Route<'library', 'get'>} */
export async function get(ctx, { videoId }) {
  /** @type {Video | null} */
  const cached = await ctx.cache.get(`video:${videoId}`);
  if (cached) return cached;
  const video = await ctx.db.get('videos', videoId);
  if (!video) throw ctx.error(404, `no video ${videoId}`);
  if (video.status !== 'processing') {
    await ctx.cache.set(`video:${videoId}`, video, ctx.config('video.cacheSeconds') * 1000);
  }
  return video;
}

/** @type {Route<'library', 'rename'>} */
export async function rename(ctx, { videoId, channelId, title }) {
  const video = await get(ctx, { videoId });
  if (video.channelId !== channelId) throw ctx.error(403, `${videoId} is another channel's`);
  await ctx.db.put('videos', videoId, { ...video, title });
  await ctx.cache.delete(`video:${videoId}`);
  return {};
}

/**
 * A video goes live when both its review and its package have come, in whichever order.
 * @param {Context} ctx
 * @param {string} videoId
 * @param {Partial<Video>} news
 */
async function merge(ctx, videoId, news) {
  const tx = await ctx.db.begin();
  try {
    const known = { ...(await tx.lock('videos', videoId)), ...news };
    const ready = known.approved === true && known.durationMs !== undefined;
    const waiting = known.approved === false ? 'blocked' : 'processing';
    await tx.put('videos', videoId, { ...known, status: ready ? 'live' : waiting });
    await tx.commit();
    /** @type {'video.published'} */
    const topic = ctx.config('events.topic');
    if (ready) await ctx.publish(topic, { videoId, channelId: known.channelId ?? '', title: known.title ?? '' });
    return {};
  } finally {
    await tx.rollback();
  }
}
