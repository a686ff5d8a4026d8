import type { Visit } from '../../../venues/application.ts';
import { expect, opener, twoOf } from '../../journey-kit.ts';
import { ARTICLES, type Article, COUPONS, RATES, TARIFFS } from '../data.ts';
import type { Api } from '../services/api.js';

/** How long a customer gives the shop to act on an event before looking for the result. */
export const EVENT_WAIT_MS = 800;
export const GOOD_CARDS = ['4242424242424242', '5555555555554444', '378282246310005'];
export const DECLINED_CARD = '4000000000000002';
export const CURRENCIES = Object.keys(RATES);
export const COUNTRIES = Object.keys(TARIFFS);

const ON_SALE = ARTICLES.filter(({ soldOut }) => !soldOut);

export interface Line {
  article: Article;
  quantity: number;
}

export const open = opener<Api['storefront']>();

/** Checks that the customer has been sent this message about something, and no other. */
export async function expectMessage(visit: Visit, reference: string, text: string): Promise<void> {
  const inbox = await open(visit, 'inbox', { reference });
  expect(visit, 'one message with the right text has arrived', () => inbox.messages.map((message) => message.text), [
    text,
  ]);
}

export function someLines(visit: Visit): [Line, Line] {
  const [first, second] = twoOf(visit, ON_SALE);
  return [
    { article: first, quantity: visit.random.integer(1, 3) },
    { article: second, quantity: visit.random.integer(2, 4) },
  ];
}

export function itemsOf(lines: readonly Line[]): { sku: string; quantity: number }[] {
  return lines.map(({ article, quantity }) => ({ sku: article.sku, quantity }));
}

/** No coupon, one that has lapsed, or a good one. */
export function someCoupon({ random }: Visit): string | undefined {
  return random.pick([undefined, 'WINTER20', random.pick(Object.keys(COUPONS))]);
}
