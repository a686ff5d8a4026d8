/** @import { Route } from '../api.js' */

const TRANSCRIBE_MS = 2;

/** @type {Route<'captioner', 'onMediaInspected'>} */
export async function onMediaInspected(ctx, { videoId, durationMs, speech }) {
  await ctx.cpu(TRANSCRIBE_MS);
  const cues = [];
  for (const [index, line] of speech.entries()) {
    // A pause keeps its place in time, and gets no cue.
    if (line === '') continue;
    const atMs = Math.floor((durationMs * index) / speech.length) + ctx.config('cues.offsetMs');
    cues.push({ at: stamp(atMs, ctx.config('cues.decimalMark')), text: line[0].toUpperCase() + line.slice(1) });
  }
  await ctx.db.put('tracks', videoId, { cues });
  return {};
}

/** @type {Route<'captioner', 'track'>} */
export async function track(ctx, { videoId }) {
  const stored = await ctx.db.get('tracks', videoId);
  return { cues: stored?.cues ?? [] };
}

/**
 * @param {number} ms
 * @param {string} mark
 */
function stamp(ms, mark) {
  const seconds = String(Math.floor(ms / 1000) % 60).padStart(2, '0');
  return `${Math.floor(ms / 60_000)}:${seconds}${mark}${String(ms % 1000).padStart(3, '0')}`;
}
