/** @import { Route } from '../api.js' */

/** Each worker has one session with the key vault, which takes this long to answer. */
const VAULT_MS = 110;

/** @type {Route<'license', 'issue'>} */
export async function issue(ctx, { videoId, height }) {
  if (!(height > 0)) throw ctx.error(400, 'a license is for a given height');
  await ctx.sleep(VAULT_MS);
  let key = ctx.config('vault.keyId');
  for (const letter of videoId) key = (key * 31 + letter.charCodeAt(0)) % 1_000_003;
  const level = height >= ctx.config('hardware.fromHeight') ? 'hardware' : 'software';
  return { key: key.toString(16), level, issuer: `vault-${ctx.config('vault.environment')}` };
}
