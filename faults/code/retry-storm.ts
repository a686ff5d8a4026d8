import { code } from '../code.ts';

export const retryStorm = code({
  name: 'retry-storm',
  summary: 'Every error is retried at once, even a refusal that will never change.',
  sites: {
    shop: [
      {
        file: 'cart/index.js',
        in: 'setItem',
        edits: [
          [
            "  await ctx.call('catalog', 'get', { sku });",
            `  for (let attempt = 1; ; attempt++) {
    try {
      await ctx.call('catalog', 'get', { sku });
      break;
    } catch (error) {
      if (attempt === 50) throw error;
    }
  }`,
          ],
        ],
      },
      {
        file: 'storefront/customer.js',
        in: 'hold',
        edits: [
          [
            "  return ctx.call('inventory', 'reserve', { reservationId, items });",
            `  for (let attempt = 1; ; attempt++) {
    try {
      return await ctx.call('inventory', 'reserve', { reservationId, items });
    } catch (error) {
      if (attempt === 30) throw error;
    }
  }`,
          ],
        ],
      },
      {
        file: 'storefront/customer.js',
        in: 'loadGiftCard',
        edits: [
          [
            "  return ctx.call('payment', 'loadGiftCard', { ...request, card: request.card.replaceAll(' ', '') });",
            `  for (let attempt = 1; ; attempt++) {
    try {
      return await ctx.call('payment', 'loadGiftCard', { ...request, card: request.card.replaceAll(' ', '') });
    } catch (error) {
      if (attempt === 30) throw error;
    }
  }`,
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'playback/index.js',
        in: 'start',
        edits: [
          [
            "    ctx.call('identity', 'whoIs', { token }),",
            "    Array.from({ length: 120 }).reduce((asked) => asked.catch(() => ctx.call('identity', 'whoIs', { token })), Promise.reject()),",
          ],
        ],
      },
    ],
    rail: [
      {
        file: 'distance/index.js',
        in: 'between',
        edits: [
          [
            "await ctx.call('network', 'path', { from, to });",
            "await Array.from({ length: 60 }).reduce((asked) => asked.catch(() => ctx.call('network', 'path', { from, to })), Promise.reject());",
          ],
        ],
      },
    ],
  },
});
