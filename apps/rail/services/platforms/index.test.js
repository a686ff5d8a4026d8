import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { assign } from './index.js';

const context = () =>
  fakeContext({
    tables: {
      stations: { H: { platforms: { coast: 3 } } },
      trains: { a: { course: 'coast:out' }, b: { course: 'hills:out' } },
    },
    config: { 'inbound.offset': 1 },
  });

test("a train uses its line's platform", async () => {
  assert.deepEqual(await assign(context(), { station: 'H', trainIds: ['a'] }), { platforms: [3] });
});

test('a train of another line has none', async () => {
  await assert.rejects(assign(context(), { station: 'H', trainIds: ['b'] }), { status: 422 });
});
