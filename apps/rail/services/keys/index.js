/** @import { Route } from '../api.js' */

const ROUND_MS = 0.5;

/** @type {Route<'keys', 'sign'>} */
export async function sign(ctx, { texts }) {
  if (texts.length === 0) throw ctx.error(400, 'there is nothing to sign');
  await ctx.cpu(ROUND_MS * ctx.config('signing.rounds') * texts.length);
  return { signatures: texts.map((text) => digest(`${ctx.config('signing.keyId')}:${text}`)) };
}

/** @param {string} text */
function digest(text) {
  let hash = 5381;
  for (const letter of text) hash = (Math.imul(hash, 33) ^ letter.charCodeAt(0)) >>> 0;
  return hash.toString(36);
}
