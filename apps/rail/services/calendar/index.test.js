import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { dayType } from './index.js';

const context = (name) =>
  fakeContext({
    config: { 'days.cacheSeconds': 5, 'zone.utcOffsetHours': 0 },
    calls: { 'holidays.on': () => ({ name }) },
  });

test('the type follows the day of the week', async () => {
  assert.deepEqual(await dayType(context(null), { date: '2030-03-02' }), { dayType: 'saturday' });
  assert.deepEqual(await dayType(context(null), { date: '2030-03-04' }), { dayType: 'weekday' });
});

test('a holiday counts as a Sunday', async () => {
  assert.deepEqual(await dayType(context('May Day'), { date: '2030-05-01' }), { dayType: 'sunday' });
});
