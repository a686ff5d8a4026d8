import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fakeContext } from '../../../lib/testing.js';
import { query, related } from './index.js';

const context = () =>
  fakeContext({
    config: { 'results.limit': 10 },
    tables: { postings: { oak: { skus: ['a', 'b'] }, lamp: { skus: ['b', 'c'] } } },
    calls: {
      'catalog.getMany': ({ skus }) => ({ products: skus.map((sku) => ({ sku, name: sku })) }),
      'catalog.get': ({ sku }) => ({ sku, name: 'oak lamp' }),
    },
  });

test('products that match more terms come first', async () => {
  const { hits } = await query(context(), { text: 'oak, lamp!' });
  assert.deepEqual(
    hits.map(({ sku }) => sku),
    ['b', 'a', 'c'],
  );
});

test('related products leave out the product itself', async () => {
  assert.deepEqual(await related(context(), { sku: 'b' }), { skus: ['a', 'c'] });
});

test('a product that is gone from the catalog has no related products', async () => {
  const ctx = fakeContext({ calls: { 'catalog.get': () => Promise.reject(failure(404)) } });
  await assert.rejects(related(ctx, { sku: 'z' }), { status: 404 });
});
