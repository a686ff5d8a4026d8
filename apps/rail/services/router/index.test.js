import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { connect } from './index.js';

const context = (trains) =>
  fakeContext({
    config: { 'route.maxLegs': 3 },
    calls: {
      'network.path': () => ({ legs: [{ course: 'c', from: 'A', to: 'B' }] }),
      'timetable.next': () => ({ trains }),
    },
  });

test('a direct journey is one ride', async () => {
  const { rides } = await connect(context([{ trainId: 't', calls: { A: 500, B: 530 } }]), {
    from: 'A',
    to: 'B',
    minute: 480,
  });
  assert.deepEqual(rides, [{ trainId: 't', from: 'A', to: 'B', departs: 500, arrives: 530 }]);
});

test('with no train there is no journey', async () => {
  await assert.rejects(connect(context([]), { from: 'A', to: 'B', minute: 480 }), { status: 404 });
});
