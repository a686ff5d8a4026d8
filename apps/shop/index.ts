import { builtPath } from '../../common/product.ts';
import type { App, BuiltInApp } from '../app.ts';
import { readLoad, readRepository, servicesOf } from '../repository.ts';
import { TABLES } from './data.ts';
import { FAULT_SITES } from './faults/index.ts';
import { JOURNEYS } from './journeys/index.ts';
import { REWRITES } from './rewrites.ts';

const PLANNED_RPS = {
  storefront: 8.8,
  auth: 2.2,
  catalog: 4.9,
  search: 1.2,
  pricing: 3.3,
  cart: 2.3,
  inventory: 2.4,
  checkout: 1.3,
  payment: 1.3,
  shipping: 1.9,
  notification: 1.7,
};

/** An online shop: eleven services around a storefront, mostly synchronous, with a queue for what can wait. */
export const shop: BuiltInApp = { load, faultSites: FAULT_SITES };

function load(): App {
  const repository = { name: 'shop', files: readRepository('shop') };
  return {
    ...repository,
    entry: 'storefront',
    services: servicesOf(repository, PLANNED_RPS),
    tables: TABLES,
    subscriptions: [
      { topic: 'order.placed', service: 'shipping', route: 'onOrderPlaced' },
      { topic: 'order.placed', service: 'notification', route: 'onOrderPlaced' },
      { topic: 'account.created', service: 'notification', route: 'onAccountCreated' },
      { topic: 'giftcard.loaded', service: 'notification', route: 'onGiftCardLoaded' },
      { topic: 'account.imported', service: 'notification', route: 'onAccountCreated' },
    ],
    onlyInCache: { auth: ['revoked:'], cart: ['cart:'] },
    journeys: JOURNEYS,
    journeysModule: builtPath('apps/shop/journeys/index'),
    journeysPerSecond: 6,
    retainedByteWeight: 8192,
    rewrites: REWRITES,
    load: readLoad('shop'),
    tunables: {
      auth: {
        'login.maxAttempts': [15, 20, 30],
        'token.ttlSeconds': [300, 600, 900],
        'password.minLength': [6, 8, 10],
      },
      catalog: { 'list.cacheSeconds': [3, 5, 8], 'list.pageSize': [30, 36, 48], 'batch.maxSize': [32, 50, 100] },
      pricing: { 'rates.cacheSeconds': [5, 10, 15] },
      cart: { 'cart.maxQuantity': [5, 10, 20], 'cart.ttlSeconds': [90, 120, 300] },
      inventory: { 'stock.safetyUnits': [0, 2, 5], 'stock.reorderPoint': [25, 40, 60] },
      payment: { 'risk.maxAmountCents': [100_000, 250_000, 500_000] },
      notification: { 'inbox.limit': [10, 20, 50] },
    },
    strayRequests: [
      {
        name: 'crawler',
        route: 'setCartItem',
        input: { cartId: 'cart-0', sku: 'sku-0', quantity: 1 },
        refusedBy: ['storefront', 'cart', 'catalog'],
      },
      { name: 'stale-sessions', route: 'orders', input: { token: 'u0.0.0.0' }, refusedBy: ['storefront', 'auth'] },
      { name: 'scanner', route: 'wp-login.php', input: {}, refusedBy: ['storefront'] },
    ],
  };
}
