import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { on } from './index.js';

const context = () =>
  fakeContext({
    tables: { holidays: { 'national:01-01': { name: 'New Year' } } },
    config: { 'calendar.region': 'national' },
  });

test('a holiday comes every year', async () => {
  assert.deepEqual(await on(context(), { date: '2031-01-01' }), { name: 'New Year' });
});

test('a date must be whole', async () => {
  await assert.rejects(on(context(), { date: '1 Jan' }), { status: 400 });
});
