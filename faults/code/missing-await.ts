import { code } from '../code.ts';

export const missingAwait = code({
  name: 'missing-await',
  summary: 'A promise is used as if it were its value. The test doubles answer at once, so the tests pass.',
  sites: {
    shop: [
      {
        file: 'auth/index.js',
        in: 'verify',
        edits: [['const revoked = await ctx.cache.get(', 'const revoked = ctx.cache.get(']],
      },
      {
        file: 'payment/index.js',
        in: 'loadGiftCard',
        edits: [['const firstAttempt = await tx.insert(', 'const firstAttempt = tx.insert(']],
      },
      {
        file: 'cart/index.js',
        in: 'load',
        edits: [['const stored = await ctx.cache.get(', 'const stored = ctx.cache.get(']],
      },
      {
        file: 'shipping/index.js',
        in: 'onOrderPlaced',
        edits: [
          ["if (await tx.lock('shipments', orderId)) return {};", "if (tx.lock('shipments', orderId)) return {};"],
        ],
      },
      {
        file: 'inventory/index.js',
        in: 'release',
        edits: [
          [
            "const reservation = await tx.lock('reservations', reservationId);",
            "const reservation = tx.lock('reservations', reservationId);",
          ],
        ],
      },
      {
        file: 'notification/index.js',
        in: 'inbox',
        edits: [['const messages = await ctx.db.query(', 'const messages = ctx.db.query(']],
      },
    ],
    stream: [
      {
        file: 'feeds/index.js',
        in: 'entriesOf',
        edits: [['(await ctx.cache.get(`feed:${followerId}`)) ?? []', 'ctx.cache.get(`feed:${followerId}`) ?? []']],
      },
      {
        file: 'counters/index.js',
        in: 'onWatchTicked',
        edits: [['const isNew = await tx.insert', 'const isNew = tx.insert']],
      },
      {
        file: 'comments/index.js',
        in: 'thread',
        edits: [['const comments = await ctx.db.query', 'const comments = ctx.db.query']],
      },
    ],
    rail: [
      {
        file: 'calendar/index.js',
        in: 'dayType',
        edits: [['const cached = await ctx.cache.get', 'const cached = ctx.cache.get']],
      },
      { file: 'railcards/index.js', in: 'percent', edits: [['await ctx.db.get', 'ctx.db.get']] },
      {
        file: 'reservations/index.js',
        in: 'cancel',
        edits: [['const reservation = await ctx.db.get', 'const reservation = ctx.db.get']],
      },
      {
        file: 'booking/index.js',
        in: 'pay',
        edits: [["  await ctx.call('orders', 'markPaid'", "  ctx.call('orders', 'markPaid'"]],
      },
      { file: 'wallet/index.js', in: 'balance', edits: [['await ctx.db.get', 'ctx.db.get']] },
    ],
  },
});
