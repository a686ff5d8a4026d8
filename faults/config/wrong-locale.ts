import { config } from '../config.ts';

export const wrongLocale = config({
  name: 'wrong-locale',
  summary: 'One zone has the time zone, language or currency of another market.',
  zones: 'one',
  settings: {
    stream: {
      captioner: { 'cues.decimalMark': ',' },
      royalties: { 'rates.fallbackCountry': 'IN' },
    },
    rail: {
      gateway: { 'clock.offsetMinutes': 120 },
      holidays: { 'calendar.region': 'islands' },
      calendar: { 'zone.utcOffsetHours': -5 },
      planner: { 'time.separator': '.' },
      boards: { 'status.language': 'de' },
      receipts: { 'money.decimalMark': ',' },
    },
  },
});
