/** @import { Context, Route } from '../api.js' */

/** @type {Route<'playback', 'start'>} */
export async function start(ctx, { token, videoId, screen }) {
  const [{ plan }, video] = await Promise.all([
    ctx.call('identity', 'whoIs', { token }),
    ctx.call('library', 'get', { videoId }),
  ]);
  if (video.status !== 'live') throw ctx.error(404, `${videoId} cannot be played`);
  const others = await screensBut(ctx, token, screen);
  if (others.length >= ctx.config(`${plan}.screens`)) throw ctx.error(409, 'too many screens are playing');
  const manifest = await ctx.call('packager', 'manifest', { videoId, maxHeight: ctx.config(`${plan}.maxHeight`) });
  const license = await ctx.call('license', 'issue', { videoId, height: manifest.renditions[0].height });
  await lease(ctx, token, [...others, screen]);
  return { manifest, license };
}

/** @type {Route<'playback', 'stop'>} */
export async function stop(ctx, { token, screen }) {
  const left = await screensBut(ctx, token, screen);
  await lease(ctx, token, left);
  return { screens: left.length };
}

/**
 * @param {Context} ctx
 * @param {string} token
 * @param {string} screen
 */
async function screensBut(ctx, token, screen) {
  /** @type {string[] | null} */
  const playing = await ctx.cache.get(`screens:${token}`);
  return (playing ?? []).filter((other) => other !== screen);
}

/**
 * A player that vanishes loses its screen when the lease runs out.
 * @param {Context} ctx
 * @param {string} token
 * @param {string[]} screens
 */
async function lease(ctx, token, screens) {
  await ctx.cache.set(`screens:${token}`, screens, ctx.config('lease.seconds') * 1000);
}
