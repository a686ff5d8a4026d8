/** @import { Route } from '../api.js' */

/** @type {Route<'wallet', 'credit'>} */
export async function credit(ctx, { walletId, entryId, cents, reason }) {
  const earnsBonus = reason === 'top-up' && cents >= ctx.config('bonus.fromCents');
  const bonus = earnsBonus ? Math.floor((cents * ctx.config('bonus.percent')) / 100) : 0;
  await ctx.call('ledger', 'post', { entryId, from: `${reason}:${entryId}`, to: walletId, cents: cents + bonus });
  return { cents: cents + bonus };
}

/** @type {Route<'wallet', 'balance'>} */
export async function balance(ctx, { walletId }) {
  const account = await ctx.db.get('accounts', walletId);
  return { cents: account?.cents ?? 0 };
}
