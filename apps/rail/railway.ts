import { Random } from '../../common/random.ts';
import type { Station, Tables, Train } from './services/api.js';

/** The lines, trains and rolling stock. They do not depend on the run's seed. */
const random = Random.stream(0, 'railway');

export const HUB = 'CEN';
const METRES_PER_MINUTE = 1400;

export const LINES: readonly Tables['lines'][] = [
  { line: 'coast', metres: { ASH: 0, BRK: 18_400, CEN: 41_200, DUN: 66_900, ELM: 102_500 } },
  { line: 'hills', metres: { FEN: 0, GLN: 23_700, CEN: 52_300, HOL: 80_600, IVY: 118_200 } },
];

const NAMES = {
  ASH: 'Ashcombe',
  BRK: 'Brookvale',
  CEN: 'Central',
  DUN: 'Dunmere',
  ELM: 'Elmhaven',
  FEN: 'Fenside',
  GLN: 'Glenmoor',
  HOL: 'Holt Cross',
  IVY: 'Ivydale',
};

export const STATIONS: readonly Station[] = Object.entries(NAMES).map(([code, name]) => ({
  code,
  name,
  changeMinutes: code === HUB ? 7 : 3,
  platforms: Object.fromEntries(
    LINES.filter(({ metres }) => code in metres).map(({ line }, index) => [line, 1 + 2 * index]),
  ),
}));

export const UNITS: Readonly<Record<string, Tables['units']>> = {
  express: {
    coaches: [
      { letter: 'A', travelClass: 'first', rows: 4 },
      { letter: 'B', travelClass: 'standard', rows: 6 },
    ],
  },
  regional: {
    coaches: [
      { letter: 'K', travelClass: 'standard', rows: 6 },
      { letter: 'L', travelClass: 'first', rows: 4 },
    ],
  },
};

/** One every two hours each way. Every other one rests on Sundays, except in the evening. */
export const TRAINS: readonly Train[] = LINES.flatMap(({ line, metres }) =>
  ['out', 'in'].flatMap((direction) =>
    [6, 8, 10, 12, 14, 16, 18, 20].map((hour): Train => {
      const stops = direction === 'out' ? Object.entries(metres) : Object.entries(metres).reverse();
      const [startMinute, startMetres] = [hour * 60 + random.integer(0, 55), stops[0]?.[1] ?? 0];
      const minuteAt = (at: number): number => startMinute + Math.round(Math.abs(at - startMetres) / METRES_PER_MINUTE);
      return {
        trainId: `${line[0]}${direction[0]}${hour}`.toUpperCase(),
        course: `${line}:${direction}`,
        days: hour % 4 === 0 || hour > 16 ? ['weekday', 'saturday', 'sunday'] : ['weekday', 'saturday'],
        calls: Object.fromEntries(stops.map(([code, at]) => [code, minuteAt(at)])),
        destination: stops.at(-1)?.[0] ?? '',
        unit: random.pick(Object.keys(UNITS)),
      };
    }),
  ),
);

/** Three trains in four are late. */
export const DELAY_SECONDS: ReadonlyMap<string, number> = new Map(
  TRAINS.filter((_, index) => index % 4 !== 0).map(({ trainId }) => [trainId, random.integer(600, 5400)]),
);

export const HOLIDAYS: Readonly<Record<string, string>> = {
  '05-01': 'May Day',
  '10-03': 'Harvest Day',
  '12-25': 'Christmas Day',
};
