import { code } from '../code.ts';

export const wrongOperand = code({
  name: 'wrong-operand',
  summary: 'A calculation takes the wrong one of two similar values.',
  sites: {
    shop: [
      {
        file: 'checkout/index.js',
        in: 'preview',
        edits: [
          ['payableCents: quote.totalCents + shippingCents', 'payableCents: quote.subtotalCents + shippingCents'],
        ],
      },
      {
        file: 'checkout/index.js',
        in: 'history',
        edits: [['(a, b) => b.placedMs - a.placedMs', '(a, b) => a.placedMs - b.placedMs']],
      },
      {
        file: 'inventory/index.js',
        in: 'unitsIn',
        edits: [['(units, item) => units + item.quantity', '(units, item) => Math.max(units, item.quantity)']],
      },
    ],
  },
});
