import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { plan } from './index.js';

const rides = [{ trainId: 't', from: 'A', to: 'B', departs: 485, arrives: 505 }];
const context = () =>
  fakeContext({ config: { 'time.separator': ':' }, calls: { 'router.connect': () => ({ rides, changeMinutes: 0 }) } });

test('a plan is written out', async () => {
  assert.deepEqual(await plan(context(), { from: 'A', to: 'B' }), {
    steps: ['t A 08:05 to B 08:25'],
    minutes: 20,
    changeMinutes: 0,
  });
});

test('a journey must go somewhere', async () => {
  await assert.rejects(plan(context(), { from: 'A', to: 'a' }), { status: 400 });
});
