/** @import { Route } from '../api.js' */

/**
 * An entry moves money from one account to another, once however often it is posted.
 * @type {Route<'ledger', 'post'>}
 */
export async function post(ctx, { entryId, from, to, cents }) {
  if (!(cents >= 0 && cents <= ctx.config('entry.maxCents'))) throw ctx.error(400, `cannot post ${cents} cents`);
  const tx = await ctx.db.begin();
  try {
    const posted = await tx.insert('entries', entryId, { from, to, cents });
    if (posted) await tx.increment('accounts', from, 'cents', -cents);
    if (posted) await tx.increment('accounts', to, 'cents', cents);
    await tx.commit();
    return { posted };
  } finally {
    await tx.rollback();
  }
}
