import type { Journey } from '../../../venues/application.ts';
import { expect, newId } from '../../journey-kit.ts';
import { ARTICLES, BUYERS } from '../data.ts';
import type { Tables } from '../services/api.js';
import {
  COUNTRIES,
  CURRENCIES,
  EVENT_WAIT_MS,
  expectMessage,
  GOOD_CARDS,
  itemsOf,
  open,
  someCoupon,
  someLines,
} from './shopper.ts';
import { feeOf, money, quoteOf, totalsOf } from './terms.ts';

const THINK_MS = 300;
const CHECKOUT_SLOW_MS = 1000;
const SOLD_OUT = ARTICLES.filter(({ soldOut }) => soldOut);

/** Fills a cart as a guest, follows a stale link, and looks at the total. */
export const fillCart: Journey = {
  name: 'fill-cart',
  weight: 11,
  through: ['storefront', 'cart', 'catalog', 'pricing', 'db', 'cache'],
  async run(visit) {
    const [cartId, lines, coupon] = [newId(visit, 'cart'), someLines(visit), someCoupon(visit)];
    const currency = visit.random.pick(CURRENCIES);
    for (const item of itemsOf(lines)) await open(visit, 'setCartItem', { cartId, ...item });
    await visit.expectRefusal(404, 'setCartItem', { cartId, sku: 'sku-900', quantity: 1 });
    await visit.pause(THINK_MS);
    const cart = await open(visit, 'viewCart', { cartId, currency, coupon: coupon?.toLowerCase() });
    expect(visit, 'the cart holds what was put in it', () => cart.items, itemsOf(lines));
    if (cart.items.length !== lines.length) return;
    expect(visit, 'the cart adds up', () => cart.quote, quoteOf(lines, currency, coupon));
  },
};

/** Asks what a basket would cost, delivered: first to a country that the shop does not serve. */
export const estimate: Journey = {
  name: 'estimate',
  weight: 9,
  through: ['storefront', 'checkout', 'pricing', 'shipping', 'catalog', 'db', 'cache'],
  async run(visit) {
    const [lines, coupon] = [someLines(visit), someCoupon(visit)];
    const basket = { items: itemsOf(lines), currency: visit.random.pick(CURRENCIES), coupon };
    const country = visit.random.pick(COUNTRIES);
    await visit.expectRefusal(422, 'estimate', { ...basket, country: 'AQ' });
    const totals = await open(visit, 'estimate', { ...basket, country });
    expect(visit, 'the estimate adds up', () => totals, totalsOf(lines, basket.currency, country, coupon));
  },
};

export const purchase: Journey = {
  name: 'purchase',
  weight: 10,
  through: [
    'storefront',
    'auth',
    'cart',
    'catalog',
    'checkout',
    'pricing',
    'shipping',
    'inventory',
    'payment',
    'notification',
    'db',
    'cache',
    'queue',
  ],
  async run(visit) {
    const { random } = visit;
    const [cartId, orderId, coupon] = [newId(visit, 'cart'), newId(visit, 'order'), someCoupon(visit)];
    const [{ email, password }, [, line]] = [random.pick(BUYERS), someLines(visit)];
    const [currency, country, card] = [random.pick(CURRENCIES), random.pick(COUNTRIES), random.pick(GOOD_CARDS)];
    const { payableCents } = totalsOf([line], currency, country, coupon);

    const { token } = await open(visit, 'login', { email, password });
    await open(visit, 'setCartItem', { cartId, sku: line.article.sku, quantity: line.quantity });
    await visit.pause(THINK_MS);
    const placed = await open(
      visit,
      'checkout',
      { token, orderId, cartId, currency, country, card, coupon },
      CHECKOUT_SLOW_MS,
    );
    expect(visit, 'the order has the right total', () => placed.payableCents, payableCents);
    const payment = await visit.stored<Tables['payments']>('payments', orderId);
    const reservation = await visit.stored<Tables['reservations']>('reservations', orderId);
    expect(visit, 'the payment is on the books', () => [payment?.amountCents, payment?.feeCents], [
      placed.payableCents,
      feeOf(placed.payableCents),
    ]);
    expect(visit, 'the goods are reserved', () => reservation?.items, itemsOf([line]));

    await visit.pause(EVENT_WAIT_MS);
    const { order, shipment } = await open(visit, 'order', { token, orderId });
    expect(visit, 'the order is on file', () => order.items, itemsOf([line]));
    expect(
      visit,
      'the order can be tracked',
      () => shipment?.trackingCode,
      `${country}-${orderId.slice(-8).toUpperCase()}`,
    );
    await expectMessage(visit, orderId, `Thank you for your order of ${money(placed.payableCents)} ${currency}.`);
  },
};

/** Asks the shop to hold something that is sold out, then something that is not, and thinks better of it. */
export const clickAndCollect: Journey = {
  name: 'click-and-collect',
  weight: 8,
  through: ['storefront', 'inventory', 'db'],
  async run(visit) {
    const [reservationId, items] = [newId(visit, 'hold'), itemsOf(someLines(visit))];
    const units = items.reduce((total, { quantity }) => total + quantity, 0);
    const stored = (): Promise<Tables['reservations'] | undefined> => visit.stored('reservations', reservationId);
    const soldOut = [{ sku: visit.random.pick(SOLD_OUT).sku, quantity: 1 }];
    await visit.expectRefusal(409, 'hold', { reservationId: newId(visit, 'hold'), items: soldOut });
    const held = await open(visit, 'hold', { reservationId, items });
    const whileHeld = await stored();
    expect(visit, 'the goods are held', () => [held.units, whileHeld?.items], [units, items]);
    const released = await open(visit, 'cancelHold', { reservationId });
    const afterwards = await stored();
    expect(visit, 'the goods are given back', () => [released.units, afterwards], [units, undefined]);
  },
};
