import { code } from '../code.ts';

export const invertedCondition = code({
  name: 'inverted-condition',
  summary: 'A condition is the wrong way round, on a path that the tests do not take.',
  sites: {
    shop: [
      {
        file: 'pricing/index.js',
        in: 'discountOf',
        edits: [
          [
            "if (!code || !ctx.config('features.coupons')) return 0;",
            "if (!code || (code.length > 6 && ctx.config('features.coupons'))) return 0;",
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'library/index.js',
        in: 'merge',
        edits: [['known.approved === true &&', 'known.approved !== undefined &&']],
      },
      { file: 'playback/index.js', in: 'screensBut', edits: [['other !== screen', 'other === screen']] },
    ],
    rail: [
      { file: 'platforms/index.js', in: 'assign', edits: [["direction === 'in' ?", "direction === 'inbound' ?"]] },
      { file: 'demand/index.js', in: 'percent', edits: [["if (dayType === 'sunday')", "if (dayType !== 'weekday')"]] },
      {
        file: 'coaches/index.js',
        in: 'seats',
        edits: [['window: place === 0 || place === abreast - 1', 'window: place !== 0 && place !== abreast - 1']],
      },
      {
        file: 'wallet/index.js',
        in: 'credit',
        edits: [["reason === 'top-up' && cents", "reason === 'top-up' || cents"]],
      },
      { file: 'ticketing/index.js', in: 'barcodes', edits: [['({ voided }) => !voided', '({ voided }) => voided']] },
      {
        file: 'inspection/index.js',
        in: 'check',
        edits: [["travelClass === 'first' && shown.travelClass !== 'first'", 'travelClass !== shown.travelClass']],
      },
    ],
  },
});
