/** @import { AnswerOf, InputOf } from '../lib/context.js' */
/** @import { Journey, Visit } from '../lib/journey.js' */
/** @import { Api } from '../services/api.js' */
import { DAYS, SHOWS } from '../data.js';
import { CANCELLATION_FEE_CENTS, dollars, priceOf, timeOf } from './terms.js';

/** How long a customer gives the cinema to issue a ticket's code. */
const CODE_WAIT_MS = 800;

/** @type {Journey[]} */
export const JOURNEYS = [
  { name: 'browse', weight: 5, run: browse },
  { name: 'book', weight: 3, run: bookAndCollect },
  { name: 'cancel', weight: 2, run: bookAndCancel },
];

/** @param {Visit} visit */
async function browse(visit) {
  const day = visit.random.pick(DAYS);
  const { shows } = await open(visit, 'programme', { day });
  const expected = SHOWS.filter((show) => show.day === day).sort((a, b) => a.startMinute - b.startMinute);
  visit.check(
    "the day's shows are listed in order, with their times and prices",
    () => shows.map(({ title, time, price }) => [title, time, price]),
    expected.map((show) => [show.title, timeOf(show), dollars(show.adultCents)]),
  );
}

/** @param {Visit} visit */
async function bookAndCollect(visit) {
  const { bookingId, show, seats } = await book(visit);
  await visit.pause(CODE_WAIT_MS);
  const ticket = await open(visit, 'ticket', { bookingId });
  visit.check('the ticket is for the right show', () => [ticket.title, ticket.time, ticket.screen], [
    show.title,
    timeOf(show),
    show.screen,
  ]);
  visit.check('the ticket has a seat for everyone', () => ticket.seats, seats);
  visit.check('the ticket has its code', () => ticket.code, `${show.id}-${bookingId.slice(-4)}`.toUpperCase());
}

/** @param {Visit} visit */
async function bookAndCancel(visit) {
  const { bookingId, cents } = await book(visit);
  const { refund } = await open(visit, 'cancel', { bookingId });
  visit.check('all but the fee is refunded', () => refund, dollars(cents - CANCELLATION_FEE_CENTS));
  await visit.expectRefusal(410, 'ticket', { bookingId });
}

/** @param {Visit} visit */
async function book(visit) {
  const { random } = visit;
  const bookingId = `booking-${random.hex(12)}`;
  const show = random.pick(SHOWS);
  const party = { adults: random.integer(2, 4), children: random.integer(1, 3) };
  const cents = priceOf(show, party);
  const { total } = await open(visit, 'book', { bookingId, showId: show.id, ...party });
  visit.check('the booking costs what the terms say', () => total, dollars(cents));
  return { bookingId, show, cents, seats: party.adults + party.children };
}

/**
 * Sends a request, typed by the entry service's routes.
 * @template {keyof Api['kiosk']} Route
 * @param {Visit} visit
 * @param {Route} route
 * @param {InputOf<Api['kiosk'][Route]>} input
 * @returns {Promise<AnswerOf<Api['kiosk'][Route]>>}
 */
function open(visit, route, input) {
  return visit.request(route, input);
}
