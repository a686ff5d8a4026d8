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
    stream: [
      {
        file: 'uploads/index.js',
        in: 'putChunk',
        edits: [["ctx.config('chunks.ttlSeconds') * 1000", "ctx.config('chunks.ttlSeconds')"]],
      },
      {
        file: 'captioner/index.js',
        in: 'stamp',
        edits: [['Math.floor(ms / 1000) % 60', 'Math.floor(ms / 1000) % 100']],
      },
      {
        file: 'feeds/index.js',
        in: 'onVideoPublished',
        edits: [["ctx.config('feed.ttlSeconds') * 1000", "ctx.config('feed.ttlSeconds')"]],
      },
    ],
    rail: [
      {
        file: 'sso/index.js',
        in: 'login',
        edits: [["ctx.config('token.ttlSeconds') * 1000", "ctx.config('token.ttlSeconds') / 60"]],
      },
      {
        file: 'booking/index.js',
        in: 'pay',
        edits: [['amountCents: order.totalCents,', 'amountCents: Math.round(order.totalCents / 100),']],
      },
    ],
  },
});
