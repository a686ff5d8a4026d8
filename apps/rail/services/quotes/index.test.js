import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { quote } from './index.js';

const context = () =>
  fakeContext({
    config: { 'party.maxSize': 1 },
    calls: {
      'fares.price': () => ({ cents: 1070 }),
      'discounts.apply': ({ cents }) => ({ passengerCents: [cents] }),
      'tax.included': () => ({ taxCents: 70 }),
      'currency.convert': ({ cents }) => ({ cents: cents * 2 }),
    },
  });

test('a quote has the total, its tax and its conversion', async () => {
  const { totalCents, taxCents, shownCents } = await quote(context(), { passengers: [{ age: 40 }] });
  assert.deepEqual([totalCents, taxCents, shownCents], [1070, 70, 2140]);
});

test('a large party is refused', async () => {
  await assert.rejects(quote(context(), { passengers: [{ age: 40 }, { age: 41 }] }), { status: 400 });
});
