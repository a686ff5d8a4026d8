import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { departures } from './index.js';

const context = () =>
  fakeContext({ config: { 'clock.offsetMinutes': 0 }, calls: { 'boards.departures': (input) => input } });

test('a time is passed on as a minute of the day', async () => {
  assert.equal((await departures(context(), { station: 'CEN', date: '2030-03-04', time: '08:15' })).minute, 495);
});

test('other times are refused', async () => {
  await assert.rejects(departures(context(), { station: 'CEN', date: '2030-03-04', time: 'noon' }), { status: 400 });
});
