/** @import { Route } from '../api.js' */

/** @type {Route<'barcodes', 'encode'>} */
export async function encode(ctx, { tickets }) {
  const version = ctx.config('format.version');
  const texts = tickets.map(({ ticketId, date, travelClass }) => [version, ticketId, date, travelClass].join('|'));
  const { signatures } = await ctx.call('keys', 'sign', { texts });
  return { barcodes: texts.map((text, index) => `${text}|${signatures[index]}`) };
}

/** @type {Route<'barcodes', 'decode'>} */
export async function decode(ctx, { barcode }) {
  const fields = barcode.split('|');
  const [version, ticketId, date, travelClass, signature] = fields;
  if (Number(version) !== ctx.config('format.version'))
    throw ctx.error(422, `barcodes of version ${version} are not read`);
  const { signatures } = await ctx.call('keys', 'sign', { texts: [fields.slice(0, -1).join('|')] });
  if (signature !== signatures[0]) throw ctx.error(422, 'the barcode is forged');
  return { ticketId, date, travelClass: travelClass === 'first' ? 'first' : 'standard' };
}
