/** @import { Route } from '../api.js' */

/** @type {Route<'inspection', 'check'>} */
export async function check(ctx, { barcode, date, travelClass }) {
  const shown = await ctx.call('barcodes', 'decode', { barcode });
  const ticket = await ctx.db.get('tickets', shown.ticketId);
  if (!ticket) throw ctx.error(404, `no ticket ${shown.ticketId}`);
  if (ticket.voided) return { verdict: 'refunded' };
  if (shown.date !== date) return { verdict: 'wrong-date' };
  // A first-class ticket is good anywhere on the train.
  const tooLow = travelClass === 'first' && shown.travelClass !== 'first';
  return { verdict: tooLow && ctx.config('checks.travelClass') ? 'wrong-class' : 'valid' };
}
