/** What the cinema promises its customers. It is worked out here anew, so that a service's mistake shows. */
/** @import { Party, Show } from '../services/api.js' */

const GROUP = { fromSeats: 4, discountPercent: 15 };
export const CANCELLATION_FEE_CENTS = 150;

/**
 * @param {Show} show
 * @param {Party} party
 */
export function priceOf({ adultCents, childCents }, { adults, children }) {
  const cents = adults * adultCents + children * childCents;
  return adults + children < GROUP.fromSeats ? cents : cents - Math.round((cents * GROUP.discountPercent) / 100);
}

/** @param {number} cents */
export function dollars(cents) {
  return `$${Math.trunc(cents / 100)}.${twoDigits(cents % 100)}`;
}

/** @param {Show} show */
export function timeOf({ startMinute }) {
  return `${Math.trunc(startMinute / 60)}:${twoDigits(startMinute % 60)}`;
}

/** @param {number} number */
function twoDigits(number) {
  return number < 10 ? `0${number}` : String(number);
}
