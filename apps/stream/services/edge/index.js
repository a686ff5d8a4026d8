/** @import { Route } from '../api.js' */

/** @type {Route<'edge', 'signIn'>} */
export async function signIn(ctx, { viewerId, deviceId }) {
  return ctx.call('identity', 'signIn', { viewerId: viewerId.trim().toLowerCase(), deviceId });
}

/** @type {Route<'edge', 'signOut'>} */
export async function signOut(ctx, { token }) {
  return ctx.call('identity', 'signOut', { token });
}

/** @type {Route<'edge', 'putChunk'>} */
export async function putChunk(ctx, chunk) {
  if (!Number.isInteger(chunk.index) || chunk.index < 0) throw ctx.error(400, 'chunks are numbered from 0');
  return ctx.call('uploads', 'putChunk', chunk);
}

/** @type {Route<'edge', 'completeUpload'>} */
export async function completeUpload(ctx, upload) {
  return ctx.call('uploads', 'complete', { ...upload, title: upload.title.trim() });
}

/** @type {Route<'edge', 'studio'>} */
export async function studio(ctx, { videoId }) {
  const [video, manifest, strip, track] = await Promise.all([
    ctx.call('library', 'get', { videoId }),
    ctx.call('packager', 'manifest', { videoId }),
    ctx.call('thumbnailer', 'strip', { videoId }),
    ctx.call('captioner', 'track', { videoId }),
  ]);
  return { video, manifest, thumbnails: strip.atSeconds, cues: track.cues };
}

/** @type {Route<'edge', 'videoPage'>} */
export async function videoPage(ctx, { videoId }) {
  const { title, status, durationMs = 0 } = await ctx.call('library', 'get', { videoId });
  const seconds = Math.floor(durationMs / 1000);
  return { title, status, length: `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}` };
}

/** @type {Route<'edge', 'rename'>} */
export async function rename(ctx, upload) {
  return ctx.call('library', 'rename', upload);
}

/** @type {Route<'edge', 'search'>} */
export async function search(ctx, { text }) {
  return ctx.call('indexer', 'search', { text: text.slice(0, ctx.config('search.maxLength')) });
}

/** @type {Route<'edge', 'play'>} */
export async function play(ctx, request) {
  return ctx.call('playback', 'start', request);
}

/** @type {Route<'edge', 'stop'>} */
export async function stop(ctx, { token, screen }) {
  return ctx.call('playback', 'stop', { token, screen });
}

/** @type {Route<'edge', 'beat'>} */
export async function beat(ctx, heartbeat) {
  return ctx.call('progress', 'beat', { ...heartbeat, country: heartbeat.country.toUpperCase() });
}

/** @type {Route<'edge', 'resume'>} */
export async function resume(ctx, { sessionId }) {
  return ctx.call('progress', 'resume', { sessionId });
}

/** @type {Route<'edge', 'earnings'>} */
export async function earnings(ctx, { videoId, channelId }) {
  const [stats, { cents }] = await Promise.all([
    ctx.call('counters', 'stats', { videoId }),
    ctx.call('royalties', 'statement', { channelId }),
  ]);
  return { ...stats, cents };
}

/** @type {Route<'edge', 'follow'>} */
export async function follow(ctx, { followerId, channelId, muted }) {
  return ctx.call('social', 'follow', { followerId, channelId, muted });
}

/** @type {Route<'edge', 'unfollow'>} */
export async function unfollow(ctx, request) {
  return ctx.call('social', 'unfollow', request);
}

/** @type {Route<'edge', 'followers'>} */
export async function followers(ctx, { channelId }) {
  return ctx.call('social', 'followers', { channelId });
}

/** @type {Route<'edge', 'home'>} */
export async function home(ctx, { followerId }) {
  return ctx.call('feeds', 'home', { followerId });
}

/** @type {Route<'edge', 'comment'>} */
export async function comment(ctx, posted) {
  if (!ctx.config('features.comments')) throw ctx.error(403, 'comments are turned off');
  return ctx.call('comments', 'post', posted);
}

/** @type {Route<'edge', 'thread'>} */
export async function thread(ctx, { threadId }) {
  return ctx.call('comments', 'thread', { threadId });
}

/** @type {Route<'edge', 'inbox'>} */
export async function inbox(ctx, { name }) {
  return ctx.call('notifier', 'inbox', { name });
}
