import { config, listed } from '../config.ts';

export const tightLimit = config({
  name: 'tight-limit',
  summary: 'A limit is set below what ordinary users need.',
  zones: 'both',
  settings: listed({
    shop: {
      auth: { 'login.maxAttempts': 1, 'password.minLength': 12 },
      catalog: { 'batch.maxSize': 10, 'list.pageSize': 20 },
      cart: { 'cart.maxQuantity': 2 },
      payment: { 'risk.maxAmountCents': 5000 },
      search: { 'results.limit': 4 },
      checkout: { 'history.pageSize': 1 },
      notification: { 'inbox.limit': 0 },
    },
  }),
});
