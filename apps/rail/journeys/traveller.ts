import type { Visit } from '../../../venues/application.ts';
import { opener, twoOf } from '../../journey-kit.ts';
import { RATES } from '../data.ts';
import { HOLIDAYS, STATIONS } from '../railway.ts';
import type { Api, Trip, When } from '../services/api.js';
import { daysBefore, timeOf } from './terms.ts';

/** Every page comes through a long chain of calls, and users are used to it. */
export const SLOW_MS = 650;
export const open = opener<Api['gateway']>(SLOW_MS);

export const GOOD_CARDS = ['4242 4242 4242 4242', '5555 5555 5555 4444'];

/** The services behind a price, a seat and a payment. */
export const PRICING = [
  'quotes',
  'fares',
  'tariffs',
  'distance',
  'network',
  'stations',
  'demand',
  'calendar',
  'holidays',
  'discounts',
  'railcards',
  'tax',
  'currency',
  'cache',
];
export const SEATING = ['reservations', 'seating', 'coaches', 'fleet'];
export const PAYING = ['payments', 'risk', 'acquirer', 'ledger'];

/** A morning in 2030. Holidays and Sundays are as popular as all the other days together. */
export function someTime({ random }: Visit): When {
  const holiday = `2030-${random.pick(Object.keys(HOLIDAYS))}`;
  const weekend = daysBefore('2030-12-29', 7 * random.integer(0, 40) + random.pick([0, 0, 0, 1]));
  const anyDay = daysBefore('2030-12-31', random.integer(0, 300));
  return { date: random.pick([holiday, weekend, anyDay]), minute: random.integer(360, 720) };
}

/** An adult with a railcard, which may have lapsed, and two young ones. */
export function someTrip(visit: Visit): Trip {
  const { random } = visit;
  const [from, to] = twoOf(visit, STATIONS);
  return {
    from: from.code,
    to: to.code,
    ...someTime(visit),
    travelClass: random.pick(['standard', 'first'] as const),
    passengers: [
      { age: 41, railcard: random.pick(['rc-25', 'rc-50']) },
      { age: random.pick([9, 16]) },
      { age: random.pick([0, 0, 3]) },
    ],
    currency: random.pick(Object.keys(RATES)),
  };
}

/** As a user types it: the time as on a clock. */
export function typed<T extends When>({ minute, ...rest }: T): Omit<T, 'minute'> & { time: string } {
  return { ...rest, time: timeOf(minute) };
}
