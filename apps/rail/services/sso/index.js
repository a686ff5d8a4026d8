/** @import { Route } from '../api.js' */

/** @type {Route<'sso', 'login'>} */
export async function login(ctx, { email, pin }) {
  const [customer] = await ctx.db.query('customers', 'email', email);
  if (customer?.pin !== pin) throw ctx.error(401, 'wrong email or PIN');
  const claims = `${customer.customerId}.${Math.floor(ctx.now() + ctx.config('token.ttlSeconds') * 1000)}`;
  const { signatures } = await ctx.call('keys', 'sign', { texts: [claims] });
  return { token: `${claims}.${signatures[0]}` };
}

/** @type {Route<'sso', 'verify'>} */
export async function verify(ctx, { token }) {
  const [customerId, expiresMs, signature] = token.split('.');
  const { signatures } = await ctx.call('keys', 'sign', { texts: [`${customerId}.${expiresMs}`] });
  if (signatures[0] !== signature) throw ctx.error(401, 'bad token signature');
  if (Number(expiresMs) <= ctx.now()) throw ctx.error(401, 'token expired');
  return { customerId };
}
