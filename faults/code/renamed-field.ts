import { code } from '../code.ts';

export const renamedField = code({
  name: 'renamed-field',
  summary: 'A field is renamed on one side of a contract.',
  sites: {
    shop: [
      {
        file: 'catalog/index.js',
        in: 'getMany',
        edits: [
          [
            '  return { products: rows.filter((row) => row !== null) };',
            '  return { products: rows.filter((row) => row !== null).map(({ weightGrams, ...row }) => ({ ...row, grams: weightGrams })) };',
          ],
        ],
      },
      {
        file: 'cart/index.js',
        in: 'get',
        edits: [
          [
            '  const items = await load(ctx, cartId);',
            '  const items = (await load(ctx, cartId)).map(({ sku, quantity }) => ({ sku, qty: quantity }));',
          ],
        ],
      },
      {
        file: 'auth/index.js',
        in: 'register',
        edits: [['{ userId: user.userId, email, name });', '{ userId: user.userId, email, fullName: name });']],
      },
      {
        file: 'checkout/index.js',
        in: 'announce',
        edits: [
          [
            "  await ctx.publish('order.placed', order);",
            `  const { country, ...event } = order;
  await ctx.publish('order.placed', { ...event, shipTo: country });`,
          ],
        ],
      },
      {
        file: 'payment/index.js',
        in: 'loadGiftCard',
        edits: [
          [
            '{ giftCardId, paymentId, email, amountCents });',
            '{ giftCardId, paymentId, email, amount: amountCents });',
          ],
        ],
      },
    ],
  },
});
