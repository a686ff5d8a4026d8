import { must } from '../../../common/errors.ts';
import type { Journey } from '../../../venues/application.ts';
import { expect } from '../../journey-kit.ts';
import { HUB, LINES, STATIONS } from '../railway.ts';
import { callAt, leaving, legsOf, minutesLate, quoteOf, timeOf } from './terms.ts';
import { open, PRICING, SLOW_MS, someTime, someTrip, typed } from './traveller.ts';

const ROWS_SHOWN = 4;
const CHANGE_MINUTES = { walking: 9, stepFree: 13 };

/** Plans a journey from one line to the other. */
export const planTrip: Journey = {
  name: 'plan-trip',
  weight: 11,
  through: [
    'gateway',
    'planner',
    'router',
    'network',
    'stations',
    'timetable',
    'calendar',
    'holidays',
    'interchange',
    'db',
    'cache',
  ],
  async run(visit) {
    const { random } = visit;
    const [from = '', to = ''] = random
      .shuffled(LINES)
      .map(({ metres }) => random.pick(Object.keys(metres).filter((code) => code !== HUB)));
    const [when, stepFree] = [someTime(visit), random.chance(0.5)];
    const plan = await open(visit, 'plan', typed({ from: from.toLowerCase(), to, ...when, stepFree }));

    const changeMinutes = stepFree ? CHANGE_MINUTES.stepFree : CHANGE_MINUTES.walking;
    let { minute } = when;
    const rides = legsOf({ from, to }).map((leg) => {
      const train = must(
        leaving(leg.from, { ...when, minute }).find(({ course }) => course === leg.course),
        'train',
      );
      const [departs, arrives] = [callAt(train, leg.from), callAt(train, leg.to)];
      minute = arrives + changeMinutes;
      return {
        departs,
        arrives,
        step: `${train.trainId} ${leg.from} ${timeOf(departs)} to ${leg.to} ${timeOf(arrives)}`,
      };
    });
    expect(visit, 'there is time to change', () => plan.changeMinutes, changeMinutes);
    expect(visit, 'the plan takes the next trains', () => [plan.steps, plan.minutes], [
      rides.map(({ step }) => step),
      (rides.at(-1)?.arrives ?? 0) - (rides[0]?.departs ?? 0),
    ]);
  },
};

/** Asks for a fare, first mistyping the station. */
export const checkFare: Journey = {
  name: 'check-fare',
  weight: 11,
  through: ['gateway', ...PRICING, 'db'],
  async run(visit) {
    const trip = someTrip(visit);
    if (visit.random.chance(0.6)) await visit.expectRefusal(404, 'fare', typed({ ...trip, to: 'XYZ' }), SLOW_MS);
    const quote = await open(visit, 'fare', typed(trip));
    const expected = quoteOf(trip);
    expect(visit, 'the fare is as published', () => quote.fareCents, expected.fareCents);
    if (quote.fareCents !== expected.fareCents) return;
    expect(visit, 'the party pays what it should', () => quote, expected);
  },
};

export const readBoard: Journey = {
  name: 'read-board',
  weight: 12,
  through: [
    'gateway',
    'boards',
    'stations',
    'timetable',
    'calendar',
    'holidays',
    'realtime',
    'platforms',
    'db',
    'cache',
  ],
  async run(visit) {
    const [{ code, name, platforms }, when] = [visit.random.pick(STATIONS), someTime(visit)];
    const board = await open(visit, 'departures', typed({ station: code.toLowerCase(), ...when }));
    const rows = leaving(code, when)
      .slice(0, ROWS_SHOWN)
      .map(({ trainId, destination, course }) => {
        const [line = '', direction] = course.split(':');
        const late = minutesLate(trainId);
        const platform = (platforms[line] ?? 0) + Number(direction === 'in');
        return { trainId, destination, platform, status: late > 0 ? `${late} min late` : 'On time' };
      });
    expect(visit, 'the board shows the next trains as they run', () => board, { station: name, rows });
  },
};
