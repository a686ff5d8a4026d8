import { code } from '../code.ts';

export const wrongStatus = code({
  name: 'wrong-status',
  summary: 'A refusal has a status that callers do not expect.',
  sites: {
    shop: [
      {
        file: 'cart/index.js',
        in: 'setItem',
        edits: [
          [
            "  await ctx.call('catalog', 'get', { sku });",
            "  await ctx.call('catalog', 'get', { sku }).catch((error) => Promise.reject(error.message.includes(sku) ? ctx.error(500, error.message) : error));",
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'uploads/index.js',
        in: 'complete',
        edits: [["ctx.error(422, 'the checksum", "ctx.error(500, 'the checksum"]],
      },
    ],
    rail: [
      { file: 'risk/index.js', in: 'assess', edits: [["ctx.error(403, 'cards of", "ctx.error(500, 'cards of"]] },
      {
        file: 'barcodes/index.js',
        in: 'decode',
        edits: [["ctx.error(422, 'the barcode is forged')", "ctx.error(500, 'the barcode is forged')"]],
      },
    ],
  },
});
