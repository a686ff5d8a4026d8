import { code } from '../code.ts';

export const lostWrite = code({
  name: 'lost-write',
  summary: 'A write is acknowledged and never committed.',
  sites: {
    shop: [
      {
        file: 'inventory/index.js',
        in: 'release',
        edits: [
          [
            `    await tx.commit();
    ctx.log.info(\`released \${reservationId}\`);`,
            `    if (items.length === 1) await tx.commit();
    ctx.log.info(\`released \${reservationId}\`);`,
          ],
        ],
      },
      {
        file: 'shipping/index.js',
        in: 'onOrderPlaced',
        edits: [
          [
            `    await tx.commit();
    ctx.log.info(`,
            `    if (country === 'US') await tx.commit();
    ctx.log.info(`,
          ],
        ],
      },
    ],
  },
});
