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
  },
});
