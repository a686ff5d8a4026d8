import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { path } from './index.js';

const context = () =>
  fakeContext({
    tables: {
      lines: {
        coast: { line: 'coast', metres: { A: 100, H: 500 } },
        hills: { line: 'hills', metres: { H: 200, B: 900 } },
      },
    },
    config: { 'hub.station': 'H' },
    calls: { 'stations.lookup': ({ codes }) => ({ stations: codes.map((code) => ({ code })) }) },
  });

test('one line makes one leg', async () => {
  assert.deepEqual(await path(context(), { from: 'A', to: 'H' }), {
    legs: [{ course: 'coast:out', from: 'A', to: 'H', metres: 400 }],
  });
});

test('two lines meet at the hub', async () => {
  assert.deepEqual(
    (await path(context(), { from: 'A', to: 'B' })).legs.map(({ metres }) => metres),
    [400, 700],
  );
});
