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
    stream: [
      {
        file: 'library/index.js',
        in: 'merge',
        edits: [['    await tx.commit();', '    if (ready) await tx.commit();']],
      },
      {
        file: 'counters/index.js',
        in: 'onWatchTicked',
        edits: [['    await tx.commit();', '    if (isView) await tx.commit();']],
      },
    ],
    rail: [
      {
        file: 'seating/index.js',
        in: 'release',
        edits: [
          [
            `    await tx.commit();
    return { released:`,
            `    if (Object.keys(left).length > 0) await tx.commit();
    return { released:`,
          ],
        ],
      },
      {
        file: 'ledger/index.js',
        in: 'post',
        edits: [['    await tx.commit();', '    if (!posted) await tx.commit();']],
      },
      {
        file: 'refunds/index.js',
        in: 'refund',
        edits: [['{ ...ticket, voided: true }', '{ voided: true, ...ticket }']],
      },
    ],
  },
});
