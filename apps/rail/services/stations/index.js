/** @import { Route } from '../api.js' */

/** @type {Route<'stations', 'lookup'>} */
export async function lookup(ctx, { codes }) {
  if (codes.length > ctx.config('lookup.maxCodes')) throw ctx.error(400, `${codes.length} stations are too many`);
  const wanted = codes.map((code) => code.toUpperCase());
  const rows = await ctx.db.getMany('stations', wanted);
  const stations = rows.filter((row) => row !== null);
  if (stations.length < codes.length) throw ctx.error(404, `no station ${codes[rows.indexOf(null)]}`);
  return { stations };
}
