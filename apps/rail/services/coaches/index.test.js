import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { seats } from './index.js';

const coaches = [{ letter: 'A', travelClass: 'first', rows: 1 }];
const context = () =>
  fakeContext({ config: { 'seats.abreast': 3 }, calls: { 'fleet.formation': () => ({ coaches }) } });

test('seats are named by coach, row and place', async () => {
  const found = await seats(context(), { trainId: 't', travelClass: 'first' });
  assert.deepEqual(
    found.seats.map(({ seat }) => seat),
    ['A1A', 'A1B', 'A1C'],
  );
});

test('a class that the train lacks has no seats', async () => {
  assert.deepEqual(await seats(context(), { trainId: 't', travelClass: 'standard' }), { seats: [] });
});
