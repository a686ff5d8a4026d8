import { code } from '../code.ts';

export const earlyExit = code({
  name: 'early-exit',
  summary: 'A loop ends at the first item that it should only have skipped, or after the first.',
  sites: {
    shop: [
      {
        file: 'pricing/index.js',
        in: 'quote',
        edits: [
          [
            '    subtotalCents += unit.prices[sku] * quantity;',
            `    subtotalCents += unit.prices[sku] * quantity;
    if (subtotalCents > 5000) break;`,
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'thumbnailer/index.js',
        in: 'onMediaInspected',
        edits: [
          [
            '/ frames / 1000));',
            `/ frames / 1000));
    if (atSeconds[part] > 60) break;`,
          ],
        ],
      },
      {
        file: 'captioner/index.js',
        in: 'onMediaInspected',
        edits: [["if (line === '') continue;", "if (line === '') break;"]],
      },
      { file: 'feeds/index.js', in: 'onVideoPublished', edits: [['if (muted) continue;', 'if (muted) break;']] },
    ],
    rail: [
      {
        file: 'platforms/index.js',
        in: 'assign',
        edits: [
          [
            "ctx.config('inbound.offset') : 0));",
            `ctx.config('inbound.offset') : 0));
    if (direction === 'in') break;`,
          ],
        ],
      },
      {
        file: 'tariffs/index.js',
        in: 'base',
        edits: [
          [
            '    chargedKm += inBand;',
            `    chargedKm += inBand;
    if (chargedKm >= upToKm) break;`,
          ],
        ],
      },
      { file: 'coaches/index.js', in: 'seats', edits: [['!== travelClass) continue;', '!== travelClass) break;']] },
      {
        file: 'keys/index.js',
        in: 'digest',
        edits: [['for (const letter of text)', 'for (const letter of text.slice(0, 16))']],
      },
      { file: 'claims/index.js', in: 'file', edits: [['BANDS.find(', 'BANDS.findLast(']] },
    ],
  },
});
