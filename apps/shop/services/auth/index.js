/** @import { Context, Route } from '../api.js' */
import { digest } from './digest.js';

const HASH_MS = 8;
const CLOCK_TOLERANCE_MS = 30_000;
const ATTEMPT_WINDOW_MS = 60_000;

/** @type {Route<'auth', 'register'>} */
export async function register(ctx, { email, password, name }) {
  if (password.length < ctx.config('password.minLength')) throw ctx.error(400, 'the password is too short');
  const user = { userId: `u${digest(email)}`, name, passwordHash: await hashPassword(ctx, email, password) };
  const created = await ctx.db.insert('users', email, user);
  if (!created) {
    const existing = await ctx.db.get('users', email);
    if (existing?.passwordHash !== user.passwordHash) throw ctx.error(409, 'that address is taken');
  }
  await ctx.publish('account.created', { userId: user.userId, email, name });
  return { userId: user.userId };
}

/** @type {Route<'auth', 'login'>} */
export async function login(ctx, { email, password }) {
  const attempts = await ctx.cache.increment(`attempts:${email}`, ATTEMPT_WINDOW_MS);
  if (attempts > ctx.config('login.maxAttempts')) throw ctx.error(429, 'too many attempts');
  const user = await ctx.db.get('users', email);
  const passwordHash = await hashPassword(ctx, email, password);
  if (user?.passwordHash !== passwordHash) throw ctx.error(401, 'wrong email or password');
  await ctx.cache.delete(`attempts:${email}`);
  const issuedMs = ctx.now();
  const expiresMs = issuedMs + ctx.config('token.ttlSeconds') * 1000;
  const claims = `${user.userId}.${issuedMs}.${expiresMs}`;
  ctx.log.info(`login by ${user.userId}`);
  return { token: `${claims}.${sign(ctx, claims)}`, userId: user.userId };
}

/** @type {Route<'auth', 'verify'>} */
export async function verify(ctx, { token }) {
  const [userId, issuedMs, expiresMs, signature] = String(token).split('.');
  if (signature !== sign(ctx, `${userId}.${issuedMs}.${expiresMs}`)) throw ctx.error(401, 'bad token signature');
  if (Number(issuedMs) > ctx.now() + CLOCK_TOLERANCE_MS) throw ctx.error(401, 'token used before it was issued');
  if (Number(expiresMs) <= ctx.now()) throw ctx.error(401, 'token expired');
  const revoked = await ctx.cache.get(`revoked:${token}`);
  if (revoked) throw ctx.error(401, 'token revoked');
  return { userId };
}

/** @type {Route<'auth', 'logout'>} */
export async function logout(ctx, { token }) {
  const rememberMs = ctx.config('token.ttlSeconds') * 1000;
  await ctx.cache.set(`revoked:${token}`, true, rememberMs);
  return {};
}

/**
 * @param {Context} ctx
 * @param {string} email
 * @param {string} password
 */
async function hashPassword(ctx, email, password) {
  await ctx.cpu(HASH_MS * 2 ** (ctx.config('password.cost') - 10));
  return digest(`${email}:${password}`);
}

/**
 * @param {Context} ctx
 * @param {string} claims
 */
function sign(ctx, claims) {
  return digest(`${ctx.config('token.keyId')}:${claims}`);
}
