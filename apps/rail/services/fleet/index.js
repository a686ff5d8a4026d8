/** @import { Route } from '../api.js' */

/** @type {Route<'fleet', 'formation'>} */
export async function formation(ctx, { trainId }) {
  const train = await ctx.db.get('trains', trainId);
  if (!train) throw ctx.error(404, `no train ${trainId}`);
  /** @type {string} */
  const fallback = ctx.config('units.fallback');
  const unit = await ctx.db.get('units', fallback === 'none' ? train.unit : fallback);
  if (!unit) throw ctx.error(422, `${trainId} has no rolling stock`);
  return { coaches: unit.coaches };
}
