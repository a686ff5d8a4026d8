import { code } from '../code.ts';

export const swappedArguments = code({
  name: 'swapped-arguments',
  summary: 'Two values of the same type change places.',
  sites: {
    shop: [
      {
        file: 'checkout/index.js',
        in: 'place',
        edits: [
          [
            '{ orderId, userId, items, country, currency, payableCents,',
            '{ orderId, userId, items, country: currency, currency: country, payableCents,',
          ],
        ],
      },
    ],
    stream: [
      {
        file: 'edge/index.js',
        in: 'follow',
        edits: [
          [
            "'follow', { followerId, channelId, muted });",
            "'follow', { followerId: channelId, channelId: followerId, muted });",
          ],
        ],
      },
      {
        file: 'social/index.js',
        in: 'unfollow',
        edits: [
          [
            "ctx.db.delete('follows', `${channelId}:${followerId}`)",
            "ctx.db.delete('follows', `${followerId}:${channelId}`)",
          ],
        ],
      },
      { file: 'comments/index.js', in: 'post', edits: [['{ ...posted, text };', '{ text, ...posted };']] },
    ],
    rail: [
      {
        file: 'stations/index.js',
        in: 'lookup',
        edits: [["ctx.db.getMany('stations', wanted)", "ctx.db.getMany('stations', wanted.sort())"]],
      },
      { file: 'holidays/index.js', in: 'on', edits: [['const [, month, day]', 'const [, day, month]']] },
      {
        file: 'orders/index.js',
        in: 'open',
        edits: [
          ['const { from, to, date, travelClass } = trip;', 'const { from: to, to: from, date, travelClass } = trip;'],
        ],
      },
      {
        file: 'wallet/index.js',
        in: 'credit',
        edits: [['from: `${reason}:${entryId}`, to: walletId', 'from: walletId, to: `${reason}:${entryId}`']],
      },
    ],
  },
});
