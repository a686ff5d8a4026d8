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
  },
});
