/** @import { Context, Route } from '../api.js' */

/** @type {Route<'progress', 'beat'>} */
export async function beat(ctx, { positionMs, ...tick }) {
  const last = await lastOf(ctx, tick.sessionId);
  if (tick.sequence < last.sequence) return { positionMs: last.positionMs };
  const fromMs = tick.sequence === last.sequence ? last.fromMs : last.positionMs;
  const latest = { sequence: tick.sequence, fromMs, positionMs };
  await ctx.cache.set(`position:${tick.sessionId}`, latest, ctx.config('position.ttlSeconds') * 1000);
  /** @type {'watch.ticked'} */
  const topic = ctx.config('events.topic');
  await ctx.publish(topic, { ...tick, fromMs, toMs: positionMs });
  return { positionMs };
}

/** @type {Route<'progress', 'resume'>} */
export async function resume(ctx, { sessionId }) {
  const { positionMs } = await lastOf(ctx, sessionId);
  return { positionMs: Math.max(0, positionMs - ctx.config('resume.rewindMs')) };
}

/**
 * @param {Context} ctx
 * @param {string} sessionId
 * @returns {Promise<{ sequence: number, fromMs: number, positionMs: number }>}
 */
async function lastOf(ctx, sessionId) {
  return (await ctx.cache.get(`position:${sessionId}`)) ?? { sequence: 0, fromMs: 0, positionMs: 0 };
}
