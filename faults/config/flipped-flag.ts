import { config, listed } from '../config.ts';

export const flippedFlag = config({
  name: 'flipped-flag',
  summary: 'A feature flag has the wrong value.',
  zones: 'both',
  settings: listed({
    shop: {
      storefront: { 'features.relatedProducts': false, 'features.giftCards': false },
      pricing: { 'features.coupons': false },
      shipping: { 'features.international': false },
      notification: { 'delivery.dryRun': true },
    },
  }),
});
