import { code } from '../code.ts';

export const leakedConnection = code({
  name: 'leaked-connection',
  summary: 'A path out of a transaction neither commits nor rolls back, so the pool drains.',
  leaks: true,
  sites: {
    shop: [
      {
        file: 'inventory/index.js',
        in: 'reserve',
        edits: [
          [
            `    await tx.rollback();
    throw error;`,
            `    if (error.status !== 409) await tx.rollback();
    throw error;`,
          ],
        ],
      },
      {
        file: 'payment/index.js',
        in: 'balance',
        edits: [
          [
            "  const giftCard = await ctx.db.get('gift_cards', giftCardId);",
            `  const snapshot = await ctx.db.begin();
  const giftCard = await snapshot.get('gift_cards', giftCardId);
  if (giftCard) await snapshot.commit();`,
          ],
        ],
      },
      {
        file: 'checkout/index.js',
        in: 'history',
        edits: [
          [
            "  const all = await ctx.db.query('orders', 'userId', userId);",
            `  const snapshot = await ctx.db.begin();
  const all = await snapshot.query('orders', 'userId', userId);`,
          ],
        ],
      },
      {
        file: 'shipping/index.js',
        in: 'tariffFor',
        edits: [
          [
            "  const tariff = await ctx.db.get('tariffs', country);",
            `  const reader = await ctx.db.begin();
  const tariff = await reader.get('tariffs', country);
  if (tariff) await reader.commit();`,
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'social/index.js',
        in: 'followers',
        edits: [
          [
            "  const follows = await ctx.db.query('follows', 'channelId', channelId);",
            `  const snapshot = await ctx.db.begin();
  const follows = await snapshot.query('follows', 'channelId', channelId);
  if (follows.length > 1) await snapshot.commit();`,
          ],
        ],
      },
    ],
    rail: [
      {
        file: 'fleet/index.js',
        in: 'formation',
        edits: [
          [
            "  const train = await ctx.db.get('trains', trainId);",
            `  const snapshot = await ctx.db.begin();
  const train = await snapshot.get('trains', trainId);`,
          ],
        ],
      },
      {
        file: 'ticketing/index.js',
        in: 'barcodes',
        edits: [
          [
            '  const issued = await ctx.db.query(',
            `  const snapshot = await ctx.db.begin();
  const issued = await snapshot.query(`,
          ],
        ],
      },
    ],
  },
});
