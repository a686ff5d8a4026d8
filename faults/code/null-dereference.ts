import { code } from '../code.ts';

export const nullDereference = code({
  name: 'null-dereference',
  summary: 'Something that may be absent is assumed to be there.',
  sites: {
    shop: [
      {
        file: 'storefront/browsing.js',
        in: 'product',
        edits: [["details.brand?.name ?? 'House brand'", "details.brand.name || 'House brand'"]],
      },
      {
        file: 'storefront/buying.js',
        in: 'viewCart',
        edits: [['coupon?.trim().toUpperCase()', 'coupon.trim().toUpperCase()']],
      },
      {
        file: 'pricing/index.js',
        in: 'discountOf',
        edits: [
          [
            'if (!coupon || subtotalCents < coupon.minimumCents) return 0;',
            'if (subtotalCents < coupon.minimumCents) return 0;',
          ],
        ],
      },
      {
        file: 'catalog/index.js',
        in: 'get',
        edits: [
          [
            `  return product;
`,
            `  return { ...product, brand: { name: product.brand.name.trim() } };
`,
          ],
        ],
      },
      {
        file: 'notification/index.js',
        in: 'onAccountCreated',
        edits: [["  const [firstName] = name.split(' ');", '  const [, firstName] = name.match(/^(\\S+) /);']],
      },
    ],
    stream: [
      {
        file: 'inspector/index.js',
        in: 'onUploadCompleted',
        edits: [["header.speech?.split('|') ?? []", "header.speech.split('|')"]],
      },
      {
        file: 'captioner/index.js',
        in: 'onMediaInspected',
        edits: [["if (line === '') continue;", 'if (line === null) continue;']],
      },
    ],
    rail: [
      { file: 'holidays/index.js', in: 'on', edits: [['holiday?.name ?? null', 'holiday.name ?? null']] },
      { file: 'realtime/index.js', in: 'delays', edits: [['row?.seconds ?? 0', 'row.seconds ?? 0']] },
      { file: 'risk/index.js', in: 'assess', edits: [['range?.blocked', 'range.blocked']] },
    ],
  },
});
