import { builtPath } from '../../common/product.ts';
import type { App, BuiltInApp } from '../app.ts';
import { readLoad, readRepository, servicesOf } from '../repository.ts';
import { TABLES } from './data.ts';
import { FAULT_SITES } from './faults/index.ts';
import { JOURNEYS } from './journeys/index.ts';

const PLANNED_RPS = {
  gateway: 6.4,
  sso: 1.6,
  customers: 0.75,
  stations: 1.2,
  network: 0.94,
  distance: 0.68,
  holidays: 0.84,
  calendar: 1.5,
  timetable: 0.8,
  interchange: 0.26,
  router: 0.26,
  planner: 0.26,
  realtime: 0.56,
  platforms: 0.28,
  boards: 0.28,
  tariffs: 0.68,
  demand: 0.68,
  fares: 0.68,
  railcards: 0.53,
  discounts: 0.53,
  tax: 0.77,
  currency: 0.53,
  quotes: 0.68,
  fleet: 0.69,
  coaches: 0.69,
  seating: 1.2,
  reservations: 1.2,
  orders: 0.83,
  booking: 0.55,
  risk: 0.91,
  acquirer: 0.7,
  ledger: 1.2,
  wallet: 1.4,
  payments: 0.91,
  keys: 2.7,
  barcodes: 1.3,
  ticketing: 0.52,
  inspection: 0.76,
  refunds: 0.55,
  claims: 0.28,
  receipts: 0.36,
};

/**
 * A railway's booking system: 41 small services in chains up to nine deep, over tables that several of them share.
 * An error or a delay climbs the whole chain, so the service that alerts is seldom the one that is broken.
 */
export const rail: BuiltInApp = { load, faultSites: FAULT_SITES };

function load(): App {
  const repository = { name: 'rail', files: readRepository('rail') };
  return {
    ...repository,
    entry: 'gateway',
    services: servicesOf(repository, PLANNED_RPS),
    tables: TABLES,
    subscriptions: [
      { topic: 'order.paid', service: 'customers', route: 'onOrderPaid' },
      { topic: 'order.backfill', service: 'customers', route: 'onOrderPaid' },
    ],
    journeys: JOURNEYS,
    journeysModule: builtPath('apps/rail/journeys/index'),
    journeysPerSecond: 4.5,
    retainedByteWeight: 8192,
    load: readLoad('rail'),
    tunables: {
      sso: { 'token.ttlSeconds': [300, 600, 800] },
      stations: { 'lookup.maxCodes': [10, 20, 50] },
      distance: { 'charge.leastKm': [3, 5, 8] },
      calendar: { 'days.cacheSeconds': [3, 5, 8] },
      router: { 'route.maxLegs': [2, 3, 4] },
      realtime: { 'delay.graceSeconds': [30, 59, 120] },
      currency: { 'rates.cacheSeconds': [5, 10, 15] },
      quotes: { 'party.maxSize': [6, 9, 12] },
      reservations: { 'seats.maxCount': [6, 9, 12] },
      risk: { 'amount.maxCents': [50_000, 100_000, 250_000] },
      ledger: { 'entry.maxCents': [500_000, 1_000_000] },
      payments: { 'challenge.waitMs': [5, 10, 15] },
      keys: { 'signing.rounds': [1, 2] },
      ticketing: { 'order.maxTickets': [6, 9, 12] },
    },
    strayRequests: [
      { name: 'stale-sessions', route: 'profile', input: { token: 'customer0.0.0' }, refusedBy: ['gateway', 'sso'] },
      { name: 'scanner', route: 'admin.php', input: {}, refusedBy: ['gateway'] },
    ],
  };
}
