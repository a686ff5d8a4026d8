import { config } from '../config.ts';

export const wrongUnit = config({
  name: 'wrong-unit',
  summary: 'A figure is given in another unit than the code expects.',
  zones: 'both',
  settings: {
    stream: {
      packager: { 'segment.seconds': 6000 },
      progress: { 'resume.rewindMs': 5 },
      counters: { 'view.afterSeconds': 30_000 },
      royalties: { 'creator.sharePercent': 0.55 },
    },
    rail: {
      distance: { 'charge.metresPerKm': 1609 },
      timetable: { 'boarding.leadMinutes': 120 },
      interchange: { 'change.bufferMinutes': 120 },
      realtime: { 'delay.graceSeconds': 59_000 },
      tariffs: { 'fare.baseCents': 1.5 },
      fares: { 'price.stepCents': 100 },
      tax: { 'vat.percent': 0.07 },
      risk: { 'amount.maxCents': 1000 },
      ledger: { 'entry.maxCents': 1000 },
      refunds: { 'fee.freeFromDays': 168 },
      claims: { 'claims.fromMinutes': 900 },
    },
  },
});
