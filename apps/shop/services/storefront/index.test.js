import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, fakeContext } from '../../../lib/testing.js';
import { category, checkout, product, register, setCartItem, viewCart } from './index.js';

const lamp = { sku: 'p1', name: 'Oak Lamp', brand: { name: 'Norr' } };
const calls = {
  'catalog.list': () => ({ products: [lamp] }),
  'catalog.get': () => lamp,
  'pricing.prices': () => ({ prices: { p1: 1200 } }),
  'inventory.levels': () => ({ inStock: { p1: true } }),
  'search.related': () => ({ skus: ['p2'] }),
  'shipping.quote': () => Promise.reject(failure(502)),
};

test('a category page joins names, prices and stock', async () => {
  const page = await category(fakeContext({ calls }), { category: 'home', currency: 'USD' });
  assert.deepEqual(page.products, [{ sku: 'p1', name: 'Oak Lamp', priceCents: 1200, inStock: true }]);
});

test('a product page does without its delivery estimate', async () => {
  const ctx = fakeContext({ calls, config: { 'features.relatedProducts': true } });
  const page = await product(ctx, { sku: 'p1', currency: 'USD', country: 'US' });
  assert.deepEqual([page.brand, page.related, page.delivery], ['Norr', ['p2'], null]);
});

test('a typed coupon is tidied', async () => {
  const ctx = fakeContext({ calls: { 'cart.get': () => ({ items: [] }), 'pricing.quote': ({ coupon }) => coupon } });
  assert.equal((await viewCart(ctx, { cartId: 'c', currency: 'USD', coupon: ' save10 ' })).quote, 'SAVE10');
});

test('checkout needs a valid token', async () => {
  const ctx = fakeContext({ calls: { 'auth.verify': () => Promise.reject(failure(401)) } });
  await assert.rejects(checkout(ctx, { token: 'x' }), { status: 401 });
  assert.deepEqual(ctx.called, ['auth.verify']);
});

test('bad input is refused at the door', async () => {
  await assert.rejects(setCartItem(fakeContext(), { cartId: 'c', sku: 'p1', quantity: 1.5 }), { status: 400 });
  await assert.rejects(register(fakeContext(), { email: 'nobody' }), { status: 400 });
});
