import { sum } from '../../../common/collections.ts';
import { must } from '../../../common/errors.ts';
import { RAILCARDS, RATES } from '../data.ts';
import { DELAY_SECONDS, HOLIDAYS, HUB, LINES, TRAINS } from '../railway.ts';
import type { DayType, Ends, Leg, Passenger, Quote, Train, Trip, When } from '../services/api.js';

/** The railway's published timetable and conditions, worked out apart from its services. */

const DAY_MS = 86_400_000;

function dayTypeOf(date: string): DayType {
  const day = new Date(date).getUTCDay();
  if (day === 0 || date.slice(5) in HOLIDAYS) return 'sunday';
  return day === 6 ? 'saturday' : 'weekday';
}

export function daysBefore(date: string, days: number): string {
  return new Date(Date.parse(date) - days * DAY_MS).toISOString().slice(0, 10);
}

export function timeOf(minute: number): string {
  return new Date(minute * 60_000).toISOString().slice(11, 16);
}

export function legsOf({ from, to }: Ends): Leg[] {
  for (const { line, metres } of LINES) {
    const [start, end] = [metres[from], metres[to]];
    if (start === undefined || end === undefined) continue;
    return [{ course: `${line}:${end > start ? 'out' : 'in'}`, from, to, metres: Math.abs(end - start) }];
  }
  return [...legsOf({ from, to: HUB }), ...legsOf({ from: HUB, to })];
}

export function callAt({ calls }: Train, station: string): number {
  return calls[station] ?? -1;
}

/** The trains that are still to leave a station, the next first. */
export function leaving(station: string, { date, minute }: When): Train[] {
  const dayType = dayTypeOf(date);
  return TRAINS.filter(
    (train) => train.days.includes(dayType) && train.destination !== station && callAt(train, station) >= minute,
  ).sort((a, b) => callAt(a, station) - callAt(b, station) || (a.trainId < b.trainId ? -1 : 1));
}

export function minutesLate(trainId: string): number {
  return Math.floor((DELAY_SECONDS.get(trainId) ?? 0) / 60);
}

export function taxIn(cents: number): number {
  return Math.round((cents * 7) / 107);
}

function fareOf(trip: Trip): number {
  const km = Math.ceil(sum(legsOf(trip).map(({ metres }) => metres)) / 1000);
  const standard = 150 + 20 * Math.min(km, 50) + 12 * Math.max(km - 50, 0);
  const base = trip.travelClass === 'first' ? Math.round((standard * 160) / 100) : standard;
  const inPeak = trip.minute >= 420 && trip.minute < 570;
  const percent = { weekday: inPeak ? 140 : 100, saturday: 100, sunday: 80 }[dayTypeOf(trip.date)];
  return Math.round((base * percent) / 100 / 10) * 10;
}

function discountOf({ age, railcard = '' }: Passenger, date: string): number {
  const card = RAILCARDS[railcard.toUpperCase()];
  if (age < 16) return age < 5 ? 100 : 50;
  return card && card.validUntil >= date ? card.percent : 0;
}

/** For a trip that starts before the evening peak. */
export function quoteOf(trip: Trip): Quote {
  const fareCents = fareOf(trip);
  const passengerCents = trip.passengers.map(
    (each) => fareCents - Math.floor((fareCents * discountOf(each, trip.date)) / 100),
  );
  const totalCents = sum(passengerCents);
  const { perEuro, step } = must(RATES[trip.currency], 'rate');
  const shownCents = Math.round((totalCents * perEuro) / step) * step;
  return { fareCents, passengerCents, totalCents, taxCents: taxIn(totalCents), shownCents };
}

export function refundOf(totalCents: number, daysAhead: number): { refundCents: number; feeCents: number } {
  const feeCents = daysAhead >= 7 ? 0 : Math.floor(totalCents / 5);
  return { refundCents: totalCents - feeCents, feeCents };
}

export function compensationOf(totalCents: number, delayMinutes: number): number {
  const quarters =
    [
      [60, 4],
      [30, 2],
      [15, 1],
    ].find(([from = 0]) => delayMinutes >= from)?.[1] ?? 0;
  return Math.ceil((totalCents * quarters) / 4);
}
