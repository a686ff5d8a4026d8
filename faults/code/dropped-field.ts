import { code } from '../code.ts';

export const droppedField = code({
  name: 'dropped-field',
  summary: 'A field is lost on its way through a service.',
  sites: {
    shop: [
      {
        file: 'storefront/buying.js',
        in: 'estimate',
        edits: [
          ['{ items, currency, country, coupon }) {', '{ items, currency, country }) {'],
          ["'preview', { items, currency, country, coupon });", "'preview', { items, currency, country });"],
        ],
      },
      {
        file: 'checkout/index.js',
        in: 'place',
        edits: [
          [
            'preview(ctx, { items, currency, country, coupon });',
            'preview(ctx, { items, currency, country, code: coupon });',
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'identity/index.js',
        in: 'signIn',
        edits: [['{ viewerId, plan: viewer.plan, expiresMs:', '{ viewerId, expiresMs:']],
      },
      {
        file: 'transcoder/index.js',
        in: 'onMediaInspected',
        edits: [
          ['{ videoId, height, durationMs }) {', '{ videoId, height }) {'],
          ['kbps, durationMs, of:', 'kbps, of:'],
        ],
      },
      {
        file: 'counters/index.js',
        in: 'onWatchTicked',
        edits: [
          [
            "'view.counted', { sessionId, channelId, country }",
            "'view.counted', { sessionId, channelId, region: country }",
          ],
        ],
      },
    ],
    rail: [
      {
        file: 'router/index.js',
        in: 'connect',
        edits: [['{ station: leg.from, stepFree })', '{ station: leg.from, accessible: stepFree })']],
      },
      {
        file: 'fares/index.js',
        in: 'price',
        edits: [['{ from, to, travelClass }),', '{ from, to, class: travelClass }),']],
      },
      {
        file: 'reservations/index.js',
        in: 'reserve',
        edits: [['{ ...carriage, seats });', '{ trainId, date, seats });']],
      },
      {
        file: 'ticketing/index.js',
        in: 'issue',
        edits: [['{ ...ticket, orderId, voided: false }', '{ ...ticket, voided: false }']],
      },
    ],
  },
});
