/** @import { Route } from '../api.js' */

/** @type {Route<'thumbnailer', 'onMediaInspected'>} */
export async function onMediaInspected(ctx, { videoId, durationMs }) {
  const frames = ctx.config('strip.frames');
  const atSeconds = [];
  // Each is from the middle of its part, since the first and the last frame are often black.
  for (let part = 0; part < frames; part++) {
    await ctx.sleep(ctx.config('render.waitMs'));
    atSeconds.push(Math.floor((durationMs * (part + 0.5)) / frames / 1000));
  }
  await ctx.db.put('strips', videoId, { atSeconds });
  return {};
}

/** @type {Route<'thumbnailer', 'strip'>} */
export async function strip(ctx, { videoId }) {
  const stored = await ctx.db.get('strips', videoId);
  return stored ?? { atSeconds: [] };
}
