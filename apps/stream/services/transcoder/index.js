/** @import { Route } from '../api.js' */

const LADDER = [
  { height: 240, kbps: 300 },
  { height: 480, kbps: 1100 },
  { height: 720, kbps: 2800 },
  { height: 1080, kbps: 5200 },
];
const PASS_MS = 2;

/**
 * One job fans out into a message for each rendition. None is larger than its source.
 * @type {Route<'transcoder', 'onMediaInspected'>}
 */
export async function onMediaInspected(ctx, { videoId, height, durationMs }) {
  const rungs = LADDER.filter((rung) => rung.height <= height);
  if (rungs.length === 0) throw ctx.error(422, `${videoId} is too small to encode`);
  /** @type {'rendition.encoded'} */
  const topic = ctx.config('events.topic');
  for (const rung of rungs) {
    await ctx.cpu(PASS_MS * ctx.config('encode.passes'));
    const kbps = Math.round((rung.kbps * ctx.config('bitrate.percent')) / 100);
    await ctx.publish(topic, { videoId, height: rung.height, kbps, durationMs, of: rungs.length });
  }
  return {};
}
