import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { formation } from './index.js';

const context = () =>
  fakeContext({
    tables: { trains: { t: { unit: 'u' } }, units: { u: { coaches: [{ letter: 'A' }] } } },
    config: { 'units.fallback': 'none' },
  });

test("a train has its unit's coaches", async () => {
  assert.deepEqual(await formation(context(), { trainId: 't' }), { coaches: [{ letter: 'A' }] });
});

test('an unknown train has none', async () => {
  await assert.rejects(formation(context(), { trainId: 'x' }), { status: 404 });
});
