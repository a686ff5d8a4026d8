import { MINUTE } from '../../common/duration.ts';
import { Random } from '../../common/random.ts';
import type { Table } from '../../venues/application.ts';
import { rowsOf } from '../rows.ts';
import { DELAY_SECONDS, HOLIDAYS, HUB, LINES, STATIONS, TRAINS, UNITS } from './railway.ts';
import type { Order, Tables } from './services/api.js';

/** The railway's stored data at the start of every run. It does not depend on the run's seed. */
const random = Random.stream(0, 'rail data');

export const RAILCARDS: Readonly<Record<string, Tables['railcards']>> = {
  'RC-25': { percent: 25, validUntil: '2031-12-31' },
  'RC-50': { percent: 50, validUntil: '2029-12-31' },
};

export const RATES: Readonly<Record<string, Tables['rates']>> = {
  EUR: { perEuro: 1, step: 1 },
  CHF: { perEuro: 0.9431, step: 5 },
  DKK: { perEuro: 7.4612, step: 50 },
};

export const BLOCKED_CARD = '6011111111111117';

/** Each has one order that is paid for, and that no journey changes. */
export const CUSTOMERS = Array.from({ length: 80 }, (_, index) => {
  const customerId = `customer${index + 1}`;
  const { trainId, destination } = random.pick(TRAINS);
  const order: Order = {
    orderId: `order-${random.hex(12)}`,
    customerId,
    trainId,
    from: HUB,
    to: destination,
    date: `2030-09-${random.integer(15, 28)}`,
    travelClass: index % 2 === 0 ? 'standard' : 'first',
    passengers: 2,
    totalCents: random.integer(1500, 9000),
    seats: [],
    status: 'paid',
  };
  const points = random.pick([random.integer(500, 999), random.integer(1000, 4999), random.integer(10_000, 40_000)]);
  const row = {
    customerId,
    email: `${customerId}@example.com`,
    name: `Customer ${index + 1}`,
    pin: random.hex(6),
    points,
  };
  return { row, order };
});

const retainMs = 10 * MINUTE;
const tickets = CUSTOMERS.flatMap(({ order: { orderId, date, travelClass } }) =>
  [1, 2].map((number) => ({ ticketId: `${orderId}-${number}`, orderId, date, travelClass, voided: false })),
);

/** Many are shared, so that a lock or a lost index hurts services that never call each other. */
export const TABLES: readonly Table[] = [
  {
    name: 'customers',
    owner: 'customers',
    sharedWith: ['sso'],
    indexes: ['email'],
    rows: rowsOf(CUSTOMERS, ({ row }) => [row.customerId, row]),
  },
  { name: 'points', owner: 'customers', retainMs },
  {
    name: 'stations',
    owner: 'stations',
    sharedWith: ['interchange', 'platforms'],
    rows: rowsOf(STATIONS, (station) => [station.code, station]),
  },
  { name: 'lines', owner: 'network', rows: rowsOf(LINES, (row) => [row.line, row]) },
  {
    name: 'holidays',
    owner: 'holidays',
    rows: rowsOf(Object.entries(HOLIDAYS), ([day, name]) => [`national:${day}`, { name }]),
  },
  {
    name: 'trains',
    owner: 'timetable',
    sharedWith: ['platforms', 'fleet'],
    indexes: ['course'],
    rows: rowsOf(TRAINS, (train) => [train.trainId, train]),
  },
  { name: 'delays', owner: 'realtime', rows: rowsOf(DELAY_SECONDS, ([trainId, seconds]) => [trainId, { seconds }]) },
  { name: 'railcards', owner: 'railcards', rows: RAILCARDS },
  { name: 'rates', owner: 'currency', rows: RATES },
  { name: 'units', owner: 'fleet', rows: UNITS },
  { name: 'seat_maps', owner: 'seating', retainMs },
  { name: 'reservations', owner: 'reservations', retainMs },
  {
    name: 'orders',
    owner: 'orders',
    sharedWith: ['ticketing', 'refunds', 'claims', 'receipts'],
    retainMs,
    rows: rowsOf(CUSTOMERS, ({ order }) => [order.orderId, order]),
  },
  { name: 'card_ranges', owner: 'risk', rows: { [BLOCKED_CARD.slice(0, 6)]: { blocked: true } } },
  { name: 'entries', owner: 'ledger', retainMs },
  { name: 'accounts', owner: 'ledger', sharedWith: ['wallet'], retainMs },
  {
    name: 'tickets',
    owner: 'ticketing',
    sharedWith: ['inspection', 'refunds'],
    indexes: ['orderId'],
    retainMs,
    rows: rowsOf(tickets, (ticket) => [ticket.ticketId, ticket]),
  },
  { name: 'claims', owner: 'claims', retainMs },
];
