import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../lib/testing.js';
import { details, onDay } from './index.js';

const context = () =>
  fakeContext({
    config: { 'programme.cacheSeconds': 5 },
    tables: { shows: { a: { id: 'a', day: 'mon', startMinute: 900 }, b: { id: 'b', day: 'tue', startMinute: 600 } } },
  });

test("a day's programme has only that day's shows, and is cached", async () => {
  const ctx = context();
  const { shows } = await onDay(ctx, { day: 'mon' });
  assert.deepEqual(shows, [ctx.tables.shows.a]);
  assert.deepEqual(ctx.cached['day:mon'], shows);
});

test('an unknown show is not found', async () => {
  await assert.rejects(details(context(), { showId: 'z' }), { status: 404 });
});
