/** @import { Route } from '../api.js' */

/** @type {Route<'uploads', 'putChunk'>} */
export async function putChunk(ctx, { videoId, index, data }) {
  if (data.length > ctx.config('chunks.maxBytes')) throw ctx.error(413, `a chunk of ${data.length} bytes is too large`);
  await ctx.cache.set(`chunk:${videoId}:${index}`, data, ctx.config('chunks.ttlSeconds') * 1000);
  return { bytes: data.length };
}

/**
 * Chunks arrive in any order, and wait in the cache until this call.
 * @type {Route<'uploads', 'complete'>}
 */
export async function complete(ctx, { chunks, checksum, ...upload }) {
  const keys = Array.from({ length: chunks }, (_, index) => `chunk:${upload.videoId}:${index}`);
  const parts = await Promise.all(keys.map((key) => ctx.cache.get(key)));
  if (parts.includes(null)) throw ctx.error(409, `chunk ${parts.indexOf(null)} is missing`);
  const media = parts.join('');
  if (checksumOf(media) !== checksum) throw ctx.error(422, 'the checksum does not match');
  /** @type {'upload.completed'} */
  const topic = ctx.config('events.topic');
  await ctx.publish(topic, { ...upload, media });
  return { bytes: media.length };
}

/** @param {string} text */
function checksumOf(text) {
  return text.split('').reduce((total, letter, place) => (total + letter.charCodeAt(0) * (place + 1)) % 65_521, 0);
}
