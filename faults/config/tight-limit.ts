import { config } from '../config.ts';

export const tightLimit = config({
  name: 'tight-limit',
  summary: 'A limit is set below what ordinary users need.',
  zones: 'both',
  settings: {
    shop: {
      auth: { 'login.maxAttempts': 1, 'password.minLength': 12 },
      catalog: { 'batch.maxSize': 10, 'list.pageSize': 20 },
      cart: { 'cart.maxQuantity': 2 },
      payment: { 'risk.maxAmountCents': 5000 },
      search: { 'results.limit': 4 },
      checkout: { 'history.pageSize': 1 },
      notification: { 'inbox.limit': 0 },
    },
    stream: {
      edge: { 'search.maxLength': 8 },
      uploads: { 'chunks.maxBytes': 16 },
      inspector: { 'media.maxHeight': 480 },
      thumbnailer: { 'strip.frames': 1 },
      playback: { 'premium.screens': 1 },
      comments: { 'comment.maxLength': 20 },
    },
    rail: {
      stations: { 'lookup.maxCodes': 1 },
      router: { 'route.maxLegs': 1 },
      boards: { 'board.rows': 2 },
      quotes: { 'party.maxSize': 2 },
      reservations: { 'seats.maxCount': 1 },
      ticketing: { 'order.maxTickets': 1 },
    },
  },
});
