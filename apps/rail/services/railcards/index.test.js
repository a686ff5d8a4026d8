import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { percent } from './index.js';

const context = () =>
  fakeContext({
    tables: { railcards: { 'RC-1': { percent: 25, validUntil: '2030-12-31' } } },
    config: { 'railcards.accepted': true },
  });

test('a card in date gives its discount', async () => {
  assert.deepEqual(await percent(context(), { railcard: 'RC-1', date: '2030-03-04' }), { percent: 25 });
});

test('an unknown card gives none', async () => {
  assert.deepEqual(await percent(context(), { railcard: 'RC-9', date: '2030-03-04' }), { percent: 0 });
});
