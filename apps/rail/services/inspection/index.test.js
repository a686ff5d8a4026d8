import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { check } from './index.js';

const context = () =>
  fakeContext({
    tables: { tickets: { t: { voided: false } } },
    config: { 'checks.travelClass': true },
    calls: { 'barcodes.decode': () => ({ ticketId: 't', date: '2030-03-04', travelClass: 'standard' }) },
  });

test('a ticket is valid on its day and in its class', async () => {
  assert.deepEqual(await check(context(), { date: '2030-03-04', travelClass: 'standard' }), { verdict: 'valid' });
  assert.deepEqual(await check(context(), { date: '2030-03-04', travelClass: 'first' }), { verdict: 'wrong-class' });
});

test('it is not valid the day after', async () => {
  assert.deepEqual(await check(context(), { date: '2030-03-05', travelClass: 'standard' }), { verdict: 'wrong-date' });
});
