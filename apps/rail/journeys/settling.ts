import type { Journey } from '../../../venues/application.ts';
import { expect, newId, twoOf } from '../../journey-kit.ts';
import { BLOCKED_CARD, CUSTOMERS } from '../data.ts';
import { compensationOf, daysBefore, minutesLate, refundOf, taxIn } from './terms.ts';
import { GOOD_CARDS, open, PAYING, SLOW_MS } from './traveller.ts';

const BONUS_FROM_CENTS = 5000;

const euros = (cents: number): string => `${(cents / 100).toFixed(2)} EUR`;

/** Tries a card that is not accepted, then a good one, and presses the button twice. */
export const topUp: Journey = {
  name: 'top-up',
  weight: 9,
  through: ['gateway', ...PAYING, 'wallet', 'db'],
  async run(visit) {
    const [card, amountCents] = [visit.random.pick(GOOD_CARDS), visit.random.integer(1000, 9000)];
    const request = { walletId: newId(visit, 'wallet'), paymentId: newId(visit, 'pay'), amountCents, card };
    await visit.expectRefusal(403, 'topUp', { ...request, card: BLOCKED_CARD }, SLOW_MS);
    await open(visit, 'topUp', request);
    const paid = await open(visit, 'topUp', request);
    const large = amountCents >= BONUS_FROM_CENTS;
    expect(visit, 'the bank has authorized it', () => paid, {
      code: `live-${card.slice(-4)}`,
      feeCents: Math.ceil((amountCents * 140) / 10_000),
      challenged: large,
    });
    const { cents } = await open(visit, 'balance', { walletId: request.walletId });
    expect(
      visit,
      'the wallet is topped up once',
      () => cents,
      amountCents + (large ? Math.floor(amountCents / 20) : 0),
    );
  },
};

/** Mistypes a PIN, logs in, and fetches a receipt: first, by a stale link, someone else's. */
export const fetchReceipt: Journey = {
  name: 'fetch-receipt',
  weight: 10,
  through: ['gateway', 'sso', 'keys', 'customers', 'receipts', 'tax', 'db'],
  async run(visit) {
    const [{ row, order }, stranger] = twoOf(visit, CUSTOMERS);
    const { email, pin, name, points } = row;
    await visit.expectRefusal(401, 'login', { email, pin: pin.slice(1) }, SLOW_MS);
    const { token } = await open(visit, 'login', { email: email.replace('c', 'C'), pin });
    const profile = await open(visit, 'profile', { token });
    const tier = ['blue', 'silver', 'gold'][Number(points >= 1000) + Number(points >= 5000)] ?? '';
    expect(visit, 'the profile has the name and the tier', () => profile, { name, tier });
    if (visit.random.chance(0.5)) {
      await visit.expectRefusal(404, 'receipt', { token, orderId: stranger.order.orderId }, SLOW_MS);
    }
    const { lines } = await open(visit, 'receipt', { token, orderId: order.orderId });
    expect(visit, 'the receipt adds up', () => lines, [
      name,
      `${order.from} to ${order.to} on ${order.date}`,
      `Total ${euros(order.totalCents)}, of which tax ${euros(taxIn(order.totalCents))}`,
    ]);
  },
};

/** Asks what cancelling would have cost, and claims for a late train. */
export const claimForDelay: Journey = {
  name: 'claim-for-delay',
  weight: 12,
  through: ['gateway', 'refunds', 'claims', 'realtime', 'wallet', 'ledger', 'db'],
  async run(visit) {
    const { orderId, trainId, date, totalCents } = visit.random.pick(CUSTOMERS).order;
    const [walletId, daysAhead] = [newId(visit, 'wallet'), visit.random.pick([3, 7])];
    const terms = await open(visit, 'refundQuote', { orderId, today: daysBefore(date, daysAhead) });
    expect(visit, 'the fee is as published', () => terms, refundOf(totalCents, daysAhead));
    const claim = await open(visit, 'claim', { claimId: newId(visit, 'claim'), orderId, walletId });
    const delayMinutes = minutesLate(trainId);
    expect(visit, 'the delay is made good', () => claim, {
      delayMinutes,
      cents: compensationOf(totalCents, delayMinutes),
    });
    const { cents } = await open(visit, 'balance', { walletId });
    expect(visit, 'the money reaches the wallet', () => cents, claim.cents);
  },
};
