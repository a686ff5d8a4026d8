import { code } from '../code.ts';

export const selfDeadlock = code({
  name: 'self-deadlock',
  summary: 'A write goes around the transaction that holds its lock, and waits for it.',
  sites: {
    shop: [
      {
        file: 'inventory/index.js',
        in: 'reserve',
        edits: [
          [
            "await tx.put('stock', sku, { ...row, available });",
            "await ctx.db.put('stock', sku, { ...row, available });",
          ],
        ],
      },
      {
        file: 'shipping/index.js',
        in: 'onOrderPlaced',
        edits: [["await tx.put('shipments', orderId,", "await ctx.db.put('shipments', orderId,"]],
      },
    ],
    stream: [
      { file: 'library/index.js', in: 'merge', edits: [["await tx.put('videos'", "await ctx.db.put('videos'"]] },
      {
        file: 'counters/index.js',
        in: 'onWatchTicked',
        edits: [['isView) await tx.increment', 'isView) await ctx.db.increment']],
      },
    ],
    rail: [
      {
        file: 'seating/index.js',
        in: 'hold',
        edits: [
          [
            "await tx.put('seat_maps', keyOf(carriage), { holders });",
            "await ctx.db.put('seat_maps', keyOf(carriage), { holders });",
          ],
        ],
      },
    ],
  },
});
