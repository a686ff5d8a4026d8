import { code } from '../code.ts';

export const unitMismatch = code({
  name: 'unit-mismatch',
  summary: 'Seconds are taken for milliseconds, or cents for whole units.',
  sites: {
    shop: [
      {
        file: 'cart/index.js',
        in: 'save',
        edits: [['{ items, savedMs: ctx.now() }, ttlMs);', '{ items, savedMs: ctx.now() }, ttlMs / 1000);']],
      },
      {
        file: 'auth/index.js',
        in: 'logout',
        edits: [
          [
            "  const rememberMs = ctx.config('token.ttlSeconds') * 1000;",
            "  const rememberMs = ctx.config('token.ttlSeconds') / 60;",
          ],
        ],
      },
      {
        file: 'notification/index.js',
        in: 'onGiftCardLoaded',
        edits: [['loaded with ${formatMoney(amountCents)} USD', 'loaded with ${formatMoney(amountCents * 100)} USD']],
      },
    ],
  },
});
