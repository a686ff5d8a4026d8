/** @import { Route, Tables } from '../api.js' */

const LINES = ['coast', 'hills'];

/**
 * A journey is direct if one line has both its ends, and otherwise changes at the hub.
 * @type {Route<'network', 'path'>}
 */
export async function path(ctx, ends) {
  const [{ stations }, rows] = await Promise.all([
    ctx.call('stations', 'lookup', { codes: [ends.from, ends.to] }),
    ctx.db.getMany('lines', LINES),
  ]);
  const [from, to] = stations.map(({ code }) => code);
  const lines = rows.filter((row) => row !== null);
  const direct = legOn(lines, from, to);
  if (direct) return { legs: [direct] };
  /** @type {string} */
  const hub = ctx.config('hub.station');
  const [first, second] = [legOn(lines, from, hub), legOn(lines, hub, to)];
  if (!first || !second) throw ctx.error(422, `no way from ${from} to ${to}`);
  return { legs: [first, second] };
}

/**
 * @param {Tables['lines'][]} lines
 * @param {string} from
 * @param {string} to
 */
function legOn(lines, from, to) {
  const found = lines.find(({ metres }) => from in metres && to in metres);
  if (!found) return null;
  const metres = found.metres[to] - found.metres[from];
  return { course: `${found.line}:${metres > 0 ? 'out' : 'in'}`, from, to, metres: Math.abs(metres) };
}
