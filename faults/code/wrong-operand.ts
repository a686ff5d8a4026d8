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
    stream: [
      {
        file: 'inspector/index.js',
        in: 'onUploadCompleted',
        edits: [["header.fps ?? ctx.config('media.defaultFps')", "ctx.config('media.defaultFps') ?? header.fps"]],
      },
      { file: 'transcoder/index.js', in: 'onMediaInspected', edits: [['of: rungs.length', 'of: LADDER.length']] },
      {
        file: 'moderator/index.js',
        in: 'onUploadCompleted',
        edits: [['total + severity, 0', 'Math.max(total, severity), 0']],
      },
      {
        file: 'playback/index.js',
        in: 'start',
        edits: [['manifest.renditions[0].height', 'manifest.renditions.at(-1).height']],
      },
      { file: 'royalties/index.js', in: 'onViewCounted', edits: [['own ?? usual', 'usual ?? own']] },
    ],
    rail: [
      { file: 'network/index.js', in: 'legOn', edits: [['metres: Math.abs(metres)', 'metres: Math.max(metres, 0)']] },
      {
        file: 'router/index.js',
        in: 'connect',
        edits: [['      ready += changeMinutes;', '      ready = minute + changeMinutes;']],
      },
      { file: 'planner/index.js', in: 'plan', edits: [['rides[rides.length - 1].arrives', 'rides[0].arrives']] },
      {
        file: 'boards/index.js',
        in: 'departures',
        edits: [['{ courses, station: code, date', '{ courses, station, date']],
      },
      {
        file: 'tariffs/index.js',
        in: 'base',
        edits: [['Math.min(km, upToKm) - chargedKm', 'km - chargedKm + Math.min(0, upToKm)']],
      },
      { file: 'tax/index.js', in: 'included', edits: [['/ (100 + percent))', '/ 100)']] },
      {
        file: 'quotes/index.js',
        in: 'quote',
        edits: [["'included', { cents: totalCents }", "'included', { cents: fare.cents }"]],
      },
      { file: 'barcodes/index.js', in: 'encode', edits: [['signatures[index]}', 'signatures[index - index]}']] },
      { file: 'refunds/index.js', in: 'refund', edits: [['cents: terms.refundCents', 'cents: terms.feeCents']] },
    ],
  },
});
