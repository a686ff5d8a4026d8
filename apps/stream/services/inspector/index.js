/** @import { Route } from '../api.js' */

const DEMUX_MS = 3;

/** @type {Route<'inspector', 'onUploadCompleted'>} */
export async function onUploadCompleted(ctx, { videoId, media }) {
  const header = Object.fromEntries(media.split(';').map((field) => field.split('=')));
  await ctx.cpu(DEMUX_MS);
  const fps = Number(header.fps ?? ctx.config('media.defaultFps'));
  const durationMs = Math.round((Number(header.frames) * 1000) / fps);
  if (!(durationMs > 0)) throw ctx.error(422, `${videoId} has no frames`);
  const height = Math.min(Number(header.height), ctx.config('media.maxHeight'));
  const speech = header.speech?.split('|') ?? [];
  /** @type {'media.inspected'} */
  const topic = ctx.config('events.topic');
  await ctx.publish(topic, { videoId, height, durationMs, speech });
  return {};
}
