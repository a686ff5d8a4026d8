/** @import { Route } from '../api.js' */

/**
 * Fares include the tax. This is how much of a sum it is.
 * @type {Route<'tax', 'included'>}
 */
export async function included(ctx, { cents }) {
  if (!Number.isInteger(cents) || cents < 0) throw ctx.error(400, `${cents} is not a sum in cents`);
  const percent = ctx.config('vat.percent');
  return { taxCents: Math.round((cents * percent) / (100 + percent)) };
}
