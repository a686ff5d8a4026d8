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
    stream: [
      { file: 'edge/index.js', in: 'videoPage', edits: [['Math.floor(seconds / 60)', 'Math.round(seconds / 60)']] },
      {
        file: 'packager/index.js',
        in: 'onRenditionEncoded',
        edits: [['Math.ceil(durationMs', 'Math.floor(durationMs']],
      },
      {
        file: 'thumbnailer/index.js',
        in: 'onMediaInspected',
        edits: [['Math.floor((durationMs', 'Math.ceil((durationMs']],
      },
      { file: 'royalties/index.js', in: 'statement', edits: [['Math.floor(total / 1000)', 'Math.ceil(total / 1000)']] },
    ],
    rail: [
      {
        file: 'customers/index.js',
        in: 'onOrderPaid',
        edits: [['Math.floor(totalCents / 100)', 'Math.ceil(totalCents / 100)']],
      },
      { file: 'distance/index.js', in: 'between', edits: [['Math.ceil(metres', 'Math.floor(metres']] },
      { file: 'interchange/index.js', in: 'minutes', edits: [['Math.ceil(', 'Math.floor(']] },
      { file: 'planner/index.js', in: 'clock', edits: [['Math.floor(minute / 60)', 'Math.round(minute / 60)']] },
      { file: 'fares/index.js', in: 'price', edits: [['Math.round(', 'Math.floor(']] },
      {
        file: 'currency/index.js',
        in: 'convert',
        edits: [['Math.round(exact / rate.step) * rate.step', 'Math.round(exact)']],
      },
      { file: 'acquirer/index.js', in: 'authorize', edits: [['Math.ceil(', 'Math.floor(']] },
      { file: 'receipts/index.js', in: 'money', edits: [['Math.floor(cents / 100)', 'Math.round(cents / 100)']] },
    ],
  },
});
