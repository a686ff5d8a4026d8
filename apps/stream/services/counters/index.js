/** @import { Route, Tables } from '../api.js' */

/** @type {Route<'counters', 'onWatchTicked'>} */
export async function onWatchTicked(ctx, { sessionId, sequence, videoId, channelId, country, fromMs, toMs }) {
  const thresholdMs = ctx.config('view.afterSeconds') * 1000;
  const isView = fromMs < thresholdMs && toMs >= thresholdMs;
  const tx = await ctx.db.begin();
  try {
    const isNew = await tx.insert('ticks', `${sessionId}:${sequence}`, { videoId });
    if (isNew) await tx.increment('stats', videoId, 'watchedMs', toMs - fromMs);
    if (isNew && isView) await tx.increment('stats', videoId, 'views', 1);
    await tx.commit();
  } finally {
    await tx.rollback();
  }
  if (isView) await ctx.publish('view.counted', { sessionId, channelId, country });
  return {};
}

/** @type {Route<'counters', 'stats'>} */
export async function stats(ctx, { videoId }) {
  /** @type {Tables['stats'] | null} */
  const cached = await ctx.cache.get(`stats:${videoId}`);
  const row = cached ?? (await ctx.db.get('stats', videoId)) ?? {};
  if (!cached) await ctx.cache.set(`stats:${videoId}`, row, ctx.config('stats.cacheSeconds') * 1000);
  return { views: row.views ?? 0, watchedSeconds: Math.floor((row.watchedMs ?? 0) / 1000) };
}
