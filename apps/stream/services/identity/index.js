/** @import { Route, Session } from '../api.js' */

/** @type {Route<'identity', 'signIn'>} */
export async function signIn(ctx, { viewerId, deviceId }) {
  const viewer = await ctx.db.get('viewers', viewerId);
  if (!viewer) throw ctx.error(404, `no viewer ${viewerId}`);
  const token = `${deviceId}.${Math.floor(ctx.random() * 2 ** 32).toString(36)}`;
  const ttlMs = ctx.config('session.ttlSeconds') * 1000;
  await ctx.cache.set(`session:${token}`, { viewerId, plan: viewer.plan, expiresMs: ctx.now() + ttlMs }, ttlMs);
  ctx.log.info(`${viewerId} signed in`);
  return { token, plan: viewer.plan };
}

/** @type {Route<'identity', 'whoIs'>} */
export async function whoIs(ctx, { token }) {
  /** @type {Session | null} */
  const session = await ctx.cache.get(`session:${token}`);
  if (!session) throw ctx.error(401, 'not signed in');
  if (session.expiresMs <= ctx.now()) throw ctx.error(401, 'the session has expired');
  return session;
}

/** @type {Route<'identity', 'signOut'>} */
export async function signOut(ctx, { token }) {
  await ctx.cache.delete(`session:${token}`);
  return {};
}
