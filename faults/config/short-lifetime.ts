import { config } from '../config.ts';

export const shortLifetime = config({
  name: 'short-lifetime',
  summary: 'Something that should last minutes lasts a moment.',
  zones: 'both',
  settings: {
    shop: {
      auth: { 'token.ttlSeconds': 0.6 },
      cart: { 'cart.ttlSeconds': 0.12 },
      catalog: { 'list.cacheSeconds': 0 },
      pricing: { 'rates.cacheSeconds': 0 },
    },
    stream: {
      identity: { 'session.ttlSeconds': 0.1 },
      uploads: { 'chunks.ttlSeconds': 0.06 },
      feeds: { 'feed.ttlSeconds': 0.12 },
      playback: { 'lease.seconds': 0.09 },
    },
    rail: {
      sso: { 'token.ttlSeconds': 0.01 },
    },
  },
});
