import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { percent } from './index.js';

const context = () =>
  fakeContext({
    config: { 'peak.percent': 140, 'sunday.percent': 80, 'peak.enabled': true },
    calls: { 'calendar.dayType': () => ({ dayType: 'weekday' }) },
  });

test('the morning peak is dear', async () => {
  assert.deepEqual(await percent(context(), { minute: 480 }), { percent: 140 });
});

test('the early morning is not', async () => {
  assert.deepEqual(await percent(context(), { minute: 360 }), { percent: 100 });
});
