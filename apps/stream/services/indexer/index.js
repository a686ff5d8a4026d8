/** @import { Route } from '../api.js' */

const STOP_WORDS = ['the', 'of', 'at'];

/** @type {Route<'indexer', 'onVideoPublished'>} */
export async function onVideoPublished(ctx, { videoId, title }) {
  await Promise.all(termsOf(title).map((term) => ctx.db.put('postings', `${term}:${videoId}`, { term, videoId })));
  return {};
}

/**
 * A video must match every term.
 * @type {Route<'indexer', 'search'>}
 */
export async function search(ctx, { text }) {
  const terms = termsOf(text);
  const key = `results:${terms.join('+')}`;
  /** @type {string[] | null} */
  const cached = await ctx.cache.get(key);
  if (cached) return { videoIds: cached };
  const lists = await Promise.all(terms.map((term) => ctx.db.query('postings', 'term', term)));
  const [first = [], ...others] = lists.map((list) => list.map(({ videoId }) => videoId));
  const matches = first.filter((videoId) => others.every((other) => other.includes(videoId)));
  const videoIds = matches.slice(0, ctx.config('results.limit'));
  const lifetime = videoIds.length > 0 ? 'results.cacheSeconds' : 'misses.cacheSeconds';
  await ctx.cache.set(key, videoIds, ctx.config(lifetime) * 1000);
  return { videoIds };
}

/** @param {string} text */
function termsOf(text) {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.filter((word) => !STOP_WORDS.includes(word));
}
