import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeContext } from '../../../lib/testing.js';
import { get, getMany, list } from './index.js';

const config = { 'list.cacheSeconds': 30, 'list.pageSize': 10, 'batch.maxSize': 3 };
const product = (sku, category) => ({ sku, category, name: sku, brand: { name: 'Norr' } });
const context = () =>
  fakeContext({
    config,
    tables: { products: { a: product('a', 'home'), b: product('b', 'home'), c: product('c', 'garden') } },
  });
const skusOf = ({ products }) => products.map(({ sku }) => sku);

test('a category lists its products, from the cache the second time', async () => {
  const ctx = context();
  await list(ctx, { category: 'home' });
  delete ctx.tables.products.a;
  assert.deepEqual(skusOf(await list(ctx, { category: 'home' })), ['a', 'b']);
});

test('what does not exist is a 404', async () => {
  await assert.rejects(list(context(), { category: 'toys' }), { status: 404 });
  await assert.rejects(get(context(), { sku: 'z' }), { status: 404 });
});

test('a batch skips unknown products and has a limit', async () => {
  assert.deepEqual(skusOf(await getMany(context(), { skus: ['c', 'z', 'a'] })), ['c', 'a']);
  await assert.rejects(getMany(context(), { skus: ['a', 'b', 'c', 'd'] }), { status: 400 });
});
