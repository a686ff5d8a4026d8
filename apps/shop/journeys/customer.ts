import { sum } from '../../../common/collections.ts';
import type { Journey } from '../../../venues/application.ts';
import { expect, newId } from '../../journey-kit.ts';
import { REGULARS } from '../data.ts';
import type { Tables } from '../services/api.js';
import { DECLINED_CARD, EVENT_WAIT_MS, expectMessage, GOOD_CARDS, open } from './shopper.ts';
import { feeOf, money } from './terms.ts';

const ORDERS_SHOWN = 5;
const NAMES = ['Ada Lovelace', 'Grace Hopper', 'Hypatia', 'Euclid'];

/** Checks a new gift card, is declined once, then pays and presses the button twice. */
export const giftCard: Journey = {
  name: 'gift-card',
  weight: 8,
  through: ['storefront', 'payment', 'notification', 'db', 'queue'],
  async run(visit) {
    const [giftCardId, paymentId, amountCents] = [
      newId(visit, 'gift'),
      newId(visit, 'pay'),
      visit.random.integer(1000, 20_000),
    ];
    const card = visit.random.pick(GOOD_CARDS).replace(/(\d{4})(?=\d)/g, '$1 ');
    const load = { giftCardId, paymentId, amountCents, card, email: `${giftCardId}@example.com` };

    const empty = await open(visit, 'giftCard', { giftCardId });
    expect(visit, 'a new gift card is empty', () => empty.balanceCents, 0);
    await visit.expectRefusal(402, 'loadGiftCard', { ...load, card: DECLINED_CARD });
    await open(visit, 'loadGiftCard', load);
    const loaded = await open(visit, 'loadGiftCard', load);
    const payment = await visit.stored<Tables['payments']>('payments', paymentId);
    expect(visit, 'the gift card is loaded once', () => [loaded.balanceCents, payment?.feeCents], [
      amountCents,
      feeOf(amountCents),
    ]);
    await visit.pause(EVENT_WAIT_MS);
    await expectMessage(visit, giftCardId, `Your gift card was loaded with ${money(amountCents)} USD.`);
  },
};

export const signUp: Journey = {
  name: 'sign-up',
  weight: 6,
  through: ['storefront', 'auth', 'notification', 'db', 'cache', 'queue'],
  async run(visit) {
    const credentials = { email: `${newId(visit, 'New')}@example.com`, password: visit.random.hex(10) };
    const name = visit.random.pick(NAMES);
    const { userId } = await open(visit, 'register', { ...credentials, name });
    const session = await open(visit, 'login', credentials);
    expect(visit, 'the new account can log in', () => session.userId, userId);
    await open(visit, 'logout', { token: session.token });
    await visit.pause(EVENT_WAIT_MS);
    await visit.expectRefusal(401, 'orders', { token: session.token });
    await expectMessage(visit, userId, `Welcome, ${name.split(' ')[0]}!`);
  },
};

/** Mistypes a password, logs in, and looks at past orders. */
export const orderHistory: Journey = {
  name: 'order-history',
  weight: 6,
  through: ['storefront', 'auth', 'checkout', 'db', 'cache'],
  async run(visit) {
    const { email, password, pastOrders } = visit.random.pick(REGULARS);
    await visit.expectRefusal(401, 'login', { email, password: password.slice(1) });
    const { token } = await open(visit, 'login', { email, password });
    await visit.pause(EVENT_WAIT_MS);
    const history = await open(visit, 'orders', { token });
    const newest = pastOrders.toReversed().slice(0, ORDERS_SHOWN);
    expect(visit, 'the newest orders are listed', () => history.orders, newest);
    expect(
      visit,
      'past orders add up',
      () => history.spentCents,
      sum(pastOrders.map(({ payableCents }) => payableCents)),
    );
  },
};
