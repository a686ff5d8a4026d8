/** @import { Manifest, Route } from '../api.js' */

/**
 * Renditions are encoded side by side. The first message to find them all there finishes the job.
 * @type {Route<'packager', 'onRenditionEncoded'>}
 */
export async function onRenditionEncoded(ctx, { videoId, height, kbps, durationMs, of }) {
  await ctx.db.put('renditions', `${videoId}:${height}`, { videoId, height, kbps });
  const done = await ctx.db.query('renditions', 'videoId', videoId);
  if (done.length < of) return {};
  const renditions = done.map((row) => ({ height: row.height, kbps: row.kbps }));
  renditions.sort((a, b) => b.height - a.height);
  const segments = Math.ceil(durationMs / (ctx.config('segment.seconds') * 1000));
  const isFirst = await ctx.db.insert('manifests', videoId, { renditions, segments });
  if (isFirst) await ctx.publish('video.packaged', { videoId, durationMs });
  return {};
}

/** @type {Route<'packager', 'manifest'>} */
export async function manifest(ctx, { videoId, maxHeight = Infinity }) {
  const key = `manifest:${videoId}:${maxHeight}`;
  /** @type {Manifest | null} */
  const cached = await ctx.cache.get(key);
  if (cached) return cached;
  const whole = await ctx.db.get('manifests', videoId);
  if (!whole) throw ctx.error(404, `${videoId} is not packaged`);
  const offered = { ...whole, renditions: whole.renditions.filter(({ height }) => height <= maxHeight) };
  await ctx.cache.set(key, offered, ctx.config('manifest.cacheSeconds') * 1000);
  return offered;
}
