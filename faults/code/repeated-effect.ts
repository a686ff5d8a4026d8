import { code } from '../code.ts';

export const repeatedEffect = code({
  name: 'repeated-effect',
  summary: 'A request or a message that comes twice takes effect twice.',
  sites: {
    shop: [
      {
        file: 'notification/index.js',
        in: 'onGiftCardLoaded',
        edits: [['return deliver(ctx, paymentId, {', 'return deliver(ctx, `${paymentId}-${ctx.now()}`, {']],
      },
    ],
    stream: [
      {
        file: 'counters/index.js',
        in: 'onWatchTicked',
        edits: [['`${sessionId}:${sequence}`', '`${sessionId}:${sequence}:${ctx.now()}`']],
      },
      {
        file: 'royalties/index.js',
        in: 'onViewCounted',
        edits: [["ctx.db.insert('earnings', sessionId,", "ctx.db.insert('earnings', `${sessionId}:${ctx.now()}`,"]],
      },
      {
        file: 'notifier/index.js',
        in: 'notify',
        edits: [['  if (notices.some(({ id }) => id === notice.id)) return;\n', '']],
      },
    ],
    rail: [
      {
        file: 'reservations/index.js',
        in: 'reserve',
        edits: [['holder: reservationId, count', 'holder: `${reservationId}@${ctx.now()}`, count']],
      },
      {
        file: 'ledger/index.js',
        in: 'post',
        edits: [["if (posted) await tx.increment('accounts', to,", "await tx.increment('accounts', to,"]],
      },
      {
        file: 'payments/index.js',
        in: 'topUp',
        edits: [['entryId: request.paymentId,', 'entryId: `${request.paymentId}-${ctx.now()}`,']],
      },
    ],
  },
});
