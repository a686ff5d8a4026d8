import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { next } from './index.js';

const train = (trainId, minute) => ({
  trainId,
  course: 'c',
  days: ['weekday'],
  calls: { A: minute },
  destination: 'B',
});
const context = () =>
  fakeContext({
    tables: { trains: { late: train('late', 700), gone: train('gone', 300), soon: train('soon', 500) } },
    config: { 'boarding.leadMinutes': 0, 'sort.costMs': 1 },
    calls: { 'calendar.dayType': () => ({ dayType: 'weekday' }) },
  });

test('the next trains come in order', async () => {
  const { trains } = await next(context(), { courses: ['c'], station: 'A', minute: 400, count: 5 });
  assert.deepEqual(
    trains.map(({ trainId }) => trainId),
    ['soon', 'late'],
  );
});

test('after the last train there is none', async () => {
  assert.deepEqual(await next(context(), { courses: ['c'], station: 'A', minute: 800, count: 5 }), { trains: [] });
});
