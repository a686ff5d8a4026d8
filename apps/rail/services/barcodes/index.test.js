import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { decode, encode } from './index.js';

const context = () =>
  fakeContext({
    config: { 'format.version': 2 },
    calls: { 'keys.sign': ({ texts }) => ({ signatures: texts.map((text) => `s${text.length}`) }) },
  });

test('a barcode reads back as its ticket', async () => {
  const ticket = { ticketId: 't', date: '2030-03-04', travelClass: 'standard' };
  const { barcodes } = await encode(context(), { tickets: [ticket] });
  assert.deepEqual(await decode(context(), { barcode: barcodes[0] }), ticket);
});

test('an old format is refused', async () => {
  await assert.rejects(decode(context(), { barcode: '1|t|2030-03-04|first|s' }), { status: 422 });
});
