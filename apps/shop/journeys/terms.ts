import { sum } from '../../../common/collections.ts';
import { must } from '../../../common/errors.ts';
import { ARTICLES, type Article, COUPONS, RATES, TARIFFS } from '../data.ts';
import type { Quote, Totals } from '../services/api.js';
import type { Line } from './shopper.ts';

/** The shop's published terms, worked out apart from its services. Journeys check answers against these. */

const TAX_BASIS_POINTS = 825;
const FEE_BASIS_POINTS = 290;
const PACKAGING_GRAMS = 150;
const FREE_SHIPPING_FROM_CENTS = 25_000;

const TERMS = new Map(ARTICLES.map((article) => [article, article.name.toLowerCase().split(' ')]));

export function priceOf(article: Article, currency: string): number {
  return Math.round(article.cents * must(RATES[currency], 'rate'));
}

export function quoteOf(lines: readonly Line[], currency: string, code: string | undefined): Quote {
  const subtotalCents = sum(lines.map(({ article, quantity }) => priceOf(article, currency) * quantity));
  const coupon = COUPONS[code ?? ''];
  const discountCents =
    coupon && subtotalCents >= coupon.minimumCents ? Math.floor((subtotalCents * coupon.percent) / 100) : 0;
  const taxCents = Math.round(((subtotalCents - discountCents) * TAX_BASIS_POINTS) / 10_000);
  return { subtotalCents, discountCents, taxCents, totalCents: subtotalCents - discountCents + taxCents };
}

export function deliveryOf(lines: readonly Line[], country: string): { cents: number; days: number } {
  const { baseCents, perKiloCents, days } = must(TARIFFS[country], 'tariff');
  const grams = PACKAGING_GRAMS + sum(lines.map(({ article, quantity }) => article.weightGrams * quantity));
  return { cents: baseCents + perKiloCents * Math.ceil(grams / 1000), days };
}

export function totalsOf(lines: readonly Line[], currency: string, country: string, code: string | undefined): Totals {
  const quote = quoteOf(lines, currency, code);
  const shippingCents = quote.totalCents >= FREE_SHIPPING_FROM_CENTS ? 0 : deliveryOf(lines, country).cents;
  return { ...quote, shippingCents, payableCents: quote.totalCents + shippingCents };
}

export function feeOf(amountCents: number): number {
  return Math.round((amountCents * FEE_BASIS_POINTS) / 10_000);
}

/** The articles that match every word, then those that match some, each in the order of the catalog. */
export function matchesOf(text: string): Article[] {
  const words = text.toLowerCase().split(' ');
  const all: Article[] = [];
  const some: Article[] = [];
  for (const [article, terms] of TERMS) {
    const matched = words.filter((word) => terms.includes(word)).length;
    if (matched > 0) (matched === words.length ? all : some).push(article);
  }
  return [...all, ...some];
}

export function money(cents: number): string {
  return (cents / 100).toFixed(2);
}
