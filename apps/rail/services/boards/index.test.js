import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { departures } from './index.js';

const context = (trains) =>
  fakeContext({
    config: { 'board.rows': 4, 'status.language': 'en' },
    calls: {
      'stations.lookup': () => ({ stations: [{ code: 'H', name: 'Hub', platforms: { coast: 1 } }] }),
      'timetable.next': () => ({ trains }),
      'realtime.delays': () => ({ minutes: [7] }),
      'platforms.assign': () => ({ platforms: [2] }),
    },
  });

test('a row has the platform and the delay', async () => {
  const { rows } = await departures(context([{ trainId: 't', destination: 'B' }]), { station: 'H' });
  assert.deepEqual(rows, [{ trainId: 't', destination: 'B', platform: 2, status: '7 min late' }]);
});

test('at night the board is empty', async () => {
  assert.deepEqual(await departures(context([]), { station: 'H' }), { station: 'Hub', rows: [] });
});
