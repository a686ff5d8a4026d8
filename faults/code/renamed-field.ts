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
    stream: [
      {
        file: 'inspector/index.js',
        in: 'onUploadCompleted',
        edits: [['{ videoId, height, durationMs, speech }', '{ videoId, lines: height, durationMs, speech }']],
      },
      {
        file: 'moderator/index.js',
        in: 'onUploadCompleted',
        edits: [['{ videoId, channelId, title, approved });', '{ videoId, channel: channelId, title, approved });']],
      },
      {
        file: 'progress/index.js',
        in: 'beat',
        edits: [['{ ...tick, fromMs, toMs: positionMs }', '{ ...tick, sinceMs: fromMs, toMs: positionMs }']],
      },
    ],
    rail: [
      {
        file: 'stations/index.js',
        in: 'lookup',
        edits: [
          [
            '  return { stations };',
            '  return { stations: stations.map(({ name, ...station }) => (name ? { ...station, title: name } : station)) };',
          ],
        ],
      },
      { file: 'quotes/index.js', in: 'quote', edits: [['date: journey.date,', 'day: journey.date,']] },
      {
        file: 'orders/index.js',
        in: 'markPaid',
        edits: [['{ orderId, totalCents: order.totalCents }', '{ orderId, cents: order.totalCents }']],
      },
      {
        file: 'claims/index.js',
        in: 'file',
        edits: [['{ walletId, entryId: claimId, cents, reason', '{ walletId, entryId: claimId, amount: cents, reason']],
      },
    ],
  },
});
