import { config } from '../config.ts';

export const flippedFlag = config({
  name: 'flipped-flag',
  summary: 'A feature flag has the wrong value.',
  zones: 'both',
  settings: {
    shop: {
      storefront: { 'features.relatedProducts': false, 'features.giftCards': false },
      pricing: { 'features.coupons': false },
      shipping: { 'features.international': false },
      notification: { 'delivery.dryRun': true },
    },
    stream: {
      edge: { 'features.comments': false },
      moderator: { 'review.enabled': false },
      notifier: { 'mentions.enabled': false },
    },
    rail: {
      gateway: { 'features.wallet': false },
      railcards: { 'railcards.accepted': false },
      seating: { 'seats.windowFirst': false },
      booking: { 'sales.open': false },
      inspection: { 'checks.travelClass': false },
    },
  },
});
