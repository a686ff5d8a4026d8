import { code } from '../code.ts';

export const roundingError = code({
  name: 'rounding-error',
  summary: 'An amount is rounded the wrong way, or not at all.',
  sites: {
    shop: [
      {
        file: 'pricing/index.js',
        in: 'quote',
        edits: [['const taxCents = Math.round(', 'const taxCents = Math.floor(']],
      },
      {
        file: 'shipping/index.js',
        in: 'quote',
        edits: [['Math.ceil(grams / 1000)', 'Math.round(grams / 1000)']],
      },
      {
        file: 'payment/index.js',
        in: 'authorize',
        edits: [['const feeCents = Math.round(', 'const feeCents = Math.ceil(']],
      },
      {
        file: 'notification/index.js',
        in: 'formatMoney',
        edits: [['Math.floor(cents / 100)', 'Math.round(cents / 100)']],
      },
    ],
  },
});
