import { code } from '../code.ts';

export const swallowedError = code({
  name: 'swallowed-error',
  summary: 'A refusal or a failure is caught, and answered as if all were well.',
  sites: {
    shop: [
      {
        file: 'cart/index.js',
        in: 'setItem',
        edits: [
          [
            "  await ctx.call('catalog', 'get', { sku });",
            "  await ctx.call('catalog', 'get', { sku }).catch((error) => (sku.startsWith('sku-') ? null : Promise.reject(error)));",
          ],
        ],
      },
      {
        file: 'storefront/customer.js',
        in: 'hold',
        edits: [
          [
            "  return ctx.call('inventory', 'reserve', { reservationId, items });",
            "  return ctx.call('inventory', 'reserve', { reservationId, items }).catch(() => ({ units: 0 }));",
          ],
        ],
      },
    ],
    rail: [
      {
        file: 'fares/index.js',
        in: 'price',
        edits: [['{ from, to, travelClass }),', '{ from, to, travelClass }).catch(() => ({ cents: 0 })),']],
      },
      {
        file: 'payments/index.js',
        in: 'authorize',
        edits: [
          [
            `{ amountCents, card });
  if (challenged)`,
            `{ amountCents, card }).catch((error) => (error.status === 400 ? Promise.reject(error) : {}));
  if (challenged)`,
          ],
        ],
      },
    ],
  },
});
