import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { barcodes, issue } from './index.js';

const context = (status) =>
  fakeContext({
    tables: { orders: { o: { status, passengers: 2 } } },
    config: { 'order.maxTickets': 9 },
    calls: { 'barcodes.encode': ({ tickets }) => ({ barcodes: tickets.map(({ ticketId }) => ticketId) }) },
  });

test('each passenger gets a ticket', async () => {
  assert.deepEqual(await issue(context('paid'), { orderId: 'o' }), { barcodes: ['o-1', 'o-2'] });
});

test('an unpaid order gets none', async () => {
  await assert.rejects(issue(context('open'), { orderId: 'o' }), { status: 409 });
  assert.deepEqual(await barcodes(context('open'), { orderId: 'o' }), { barcodes: [] });
});
