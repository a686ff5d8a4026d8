import { config, listed } from '../config.ts';

export const shortLifetime = config({
  name: 'short-lifetime',
  summary: 'Something that should last minutes lasts a moment.',
  zones: 'both',
  settings: listed({
    shop: {
      auth: { 'token.ttlSeconds': 0.6 },
      cart: { 'cart.ttlSeconds': 0.12 },
      catalog: { 'list.cacheSeconds': 0 },
      pricing: { 'rates.cacheSeconds': 0 },
    },
  }),
});
