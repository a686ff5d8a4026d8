/** @import { Table } from './lib/journey.js' */
/** @import { Show } from './services/api.js' */

export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri'];
const TITLES = ['Low Tide', 'The Night Ferry', 'Paper Moons', 'A Winter in Lyon', 'Second Wind', 'Salt', 'Far Fields'];
const START_MINUTES = [20 * 60 + 45, 14 * 60 + 5, 17 * 60 + 30];
const TEN_MINUTES_MS = 600_000;

/** @type {Show[]} */
export const SHOWS = DAYS.flatMap((day, dayIndex) =>
  START_MINUTES.map((startMinute, slot) => ({
    id: `${day}${slot + 1}`,
    title: TITLES[(3 * dayIndex + slot) % TITLES.length],
    day,
    startMinute,
    screen: slot + 1,
    adultCents: 1099 + 50 * dayIndex + 103 * slot,
    childCents: 649 + 25 * dayIndex,
  })),
);

/** @type {Table[]} */
export const TABLES = [
  { name: 'shows', owner: 'shows', indexes: ['day'], rows: Object.fromEntries(SHOWS.map((show) => [show.id, show])) },
  { name: 'bookings', owner: 'bookings', retainMs: TEN_MINUTES_MS },
  { name: 'codes', owner: 'bookings', retainMs: TEN_MINUTES_MS },
];
