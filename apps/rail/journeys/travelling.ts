import { must } from '../../../common/errors.ts';
import type { Journey, Visit } from '../../../venues/application.ts';
import { expect, newId } from '../../journey-kit.ts';
import { CUSTOMERS } from '../data.ts';
import { TRAINS, UNITS } from '../railway.ts';
import type { Carriage, Tables } from '../services/api.js';
import { daysBefore, quoteOf, refundOf } from './terms.ts';
import { GOOD_CARDS, open, PAYING, PRICING, SEATING, SLOW_MS, someTrip, typed } from './traveller.ts';

const PAYMENT_SLOW_MS = 1000;
const THINK_MS = 500;

/** The seats that the database has down to a holder. */
async function heldBy(visit: Visit, { trainId, date, travelClass }: Carriage, holder: string): Promise<string[]> {
  const map = await visit.stored<Tables['seat_maps']>('seat_maps', `${trainId}:${date}:${travelClass}`);
  return Object.entries(map?.holders ?? {}).flatMap(([seat, each]) => (each === holder ? seat : []));
}

/** A season-ticket holder reserves two window seats, pressing the button twice, and gives them up again. */
export const reserveSeats: Journey = {
  name: 'reserve-seats',
  weight: 9,
  through: ['gateway', ...SEATING, 'db'],
  async run(visit) {
    const { random } = visit;
    const [{ trainId, unit }, travelClass] = [random.pick(TRAINS), random.pick(['standard', 'first'] as const)];
    const carriage = { trainId, travelClass, date: daysBefore('2032-12-31', random.integer(0, 700)) };
    const request = { ...carriage, reservationId: newId(visit, 'reservation'), count: 2 };
    const { letter } = must(
      UNITS[unit]?.coaches.find((coach) => coach.travelClass === travelClass),
      'coach',
    );
    await open(visit, 'reserveSeats', request);
    const { seats } = await open(visit, 'reserveSeats', request);
    const atWindow = new RegExp(`^${letter}\\d[AD]$`);
    expect(visit, 'both seats are at a window in the right coach', () => seats.map((seat) => atWindow.test(seat)), [
      true,
      true,
    ]);
    const held = await heldBy(visit, carriage, request.reservationId);
    await open(visit, 'cancelSeats', request);
    const left = await heldBy(visit, carriage, request.reservationId);
    expect(visit, 'the seats are held and given back', () => [held.sort(), left], [seats.toSorted(), []]);
  },
};

/** Books and pays for a family, and then has to cancel: the longest chain of calls that the railway has. */
export const bookAndCancel: Journey = {
  name: 'book-and-cancel',
  weight: 12,
  through: [
    'gateway',
    'sso',
    'keys',
    'booking',
    'orders',
    ...PRICING,
    ...SEATING,
    ...PAYING,
    'ticketing',
    'barcodes',
    'customers',
    'refunds',
    'wallet',
    'inspection',
    'db',
    'queue',
  ],
  async run(visit) {
    const { random } = visit;
    const [trip, { email, pin }] = [someTrip(visit), random.pick(CUSTOMERS).row];
    const [orderId, walletId, daysAhead] = [newId(visit, 'order'), newId(visit, 'wallet'), random.pick([2, 7])];
    const { token } = await open(visit, 'login', { email, pin });
    const order = await open(visit, 'book', { ...typed(trip), token, orderId, trainId: random.pick(TRAINS).trainId });
    const { totalCents, from, seats } = order;
    expect(visit, 'the order is as quoted', () => [totalCents, from, seats.length], [
      quoteOf(trip).totalCents,
      trip.from,
      2,
    ]);

    const { barcodes } = await open(visit, 'pay', { orderId, card: random.pick(GOOD_CARDS) }, PAYMENT_SLOW_MS);
    expect(visit, 'each who needs a seat has a ticket', () => barcodes.length, 2);
    await visit.pause(THINK_MS);
    const entry = await visit.stored<Tables['entries']>('entries', orderId);
    expect(visit, 'the payment is on the books', () => entry?.cents, totalCents);

    const refund = await open(visit, 'refund', { orderId, walletId, today: daysBefore(trip.date, daysAhead) });
    const account = await visit.stored<Tables['accounts']>('accounts', walletId);
    const terms = refundOf(totalCents, daysAhead);
    expect(visit, 'the refund reaches the wallet', () => [refund, account?.cents], [terms, terms.refundCents]);
    const { verdict } = await open(visit, 'inspect', {
      barcode: barcodes[0] ?? '',
      date: trip.date,
      travelClass: 'standard',
    });
    expect(visit, 'a refunded ticket is void', () => verdict, 'refunded');
    const earned = await visit.stored<Tables['points']>('points', orderId);
    expect(visit, 'the order has earned points', () => earned?.points, 2 * Math.floor(totalCents / 100));
  },
};

/** Shows a ticket in the other class than its own. A neighbour shows a copy with the date altered. */
export const showTicket: Journey = {
  name: 'show-ticket',
  weight: 10,
  through: ['gateway', 'ticketing', 'barcodes', 'keys', 'inspection', 'db'],
  async run(visit) {
    const { orderId, date, travelClass } = visit.random.pick(CUSTOMERS).order;
    const { barcodes } = await open(visit, 'tickets', { orderId });
    expect(visit, 'the order has its tickets', () => barcodes.length, 2);
    const [, barcode] = barcodes;
    if (barcode === undefined) return;
    const first = travelClass === 'first';
    const { verdict } = await open(visit, 'inspect', { barcode, date, travelClass: first ? 'standard' : 'first' });
    expect(visit, 'only first class is good everywhere', () => verdict, first ? 'valid' : 'wrong-class');
    const forged = { barcode: barcode.replace(date, '2030-11-11'), date: '2030-11-11', travelClass };
    await visit.expectRefusal(422, 'inspect', forged, SLOW_MS);
  },
};
