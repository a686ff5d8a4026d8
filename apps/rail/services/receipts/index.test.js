import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { render } from './index.js';

const context = () =>
  fakeContext({
    tables: { orders: { o: { customerId: 'c', from: 'A', to: 'B', date: '2030-03-04', totalCents: 2140 } } },
    config: { 'money.decimalMark': '.' },
    calls: { 'customers.profile': () => ({ name: 'Ada' }), 'tax.included': () => ({ taxCents: 140 }) },
  });

test('a receipt names the customer, the journey and the tax', async () => {
  const { lines } = await render(context(), { orderId: 'o', customerId: 'c' });
  assert.deepEqual(lines, ['Ada', 'A to B on 2030-03-04', 'Total 21.40 EUR, of which tax 1.40 EUR']);
});

test('an unknown order has none', async () => {
  await assert.rejects(render(context(), { orderId: 'x', customerId: 'c' }), { status: 404 });
});
