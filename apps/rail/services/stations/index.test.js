import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { lookup } from './index.js';

const context = () => fakeContext({ tables: { stations: { CEN: { code: 'CEN' } } }, config: { 'lookup.maxCodes': 2 } });

test('stations are found by code', async () => {
  assert.deepEqual(await lookup(context(), { codes: ['CEN'] }), { stations: [{ code: 'CEN' }] });
});

test('unknown stations and long lists are refused', async () => {
  await assert.rejects(lookup(context(), { codes: ['XXX'] }), { status: 404 });
  await assert.rejects(lookup(context(), { codes: ['CEN', 'CEN', 'CEN'] }), { status: 400 });
});
