import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { included } from './index.js';

const context = () => fakeContext({ config: { 'vat.percent': 7 } });

test('the tax is part of the sum', async () => {
  assert.deepEqual(await included(context(), { cents: 107 }), { taxCents: 7 });
});

test('a sum is whole cents', async () => {
  await assert.rejects(included(context(), { cents: 1.5 }), { status: 400 });
});
