import type { Journey } from '../../../venues/application.ts';
import { expect, twoOf } from '../../journey-kit.ts';
import { ARTICLES, GOODS } from '../data.ts';
import { COUNTRIES, CURRENCIES, open } from './shopper.ts';
import { deliveryOf, matchesOf, priceOf } from './terms.ts';

/** Lists are the pages that people skim, so they are held to a tighter limit than the rest. */
const LIST_SLOW_MS = 250;
const RESULTS_SHOWN = 24;
const RELATED_SHOWN = 4;

/** Looks through two categories, in two currencies. */
export const browse: Journey = {
  name: 'browse',
  weight: 15,
  through: ['storefront', 'catalog', 'pricing', 'inventory', 'db', 'cache'],
  async run(visit) {
    const currencies = twoOf(visit, CURRENCIES);
    for (const [index, category] of twoOf(visit, Object.keys(GOODS)).entries()) {
      const currency = currencies[index] ?? 'USD';
      const { products } = await open(visit, 'category', { category, currency }, LIST_SLOW_MS);
      const articles = ARTICLES.filter((article) => article.category === category);
      const named = ({ sku, name }: { sku: string; name: string }): string => `${sku} ${name}`;
      if (!expect(visit, 'the category lists all its products', () => products.map(named), articles.map(named)))
        continue;
      expect(
        visit,
        'each product has its price',
        () => products.map(({ priceCents }) => priceCents),
        articles.map((article) => priceOf(article, currency)),
      );
      expect(
        visit,
        'only sold-out products are shown as such',
        () => products.map(({ inStock }) => inStock),
        articles.map(({ soldOut }) => !soldOut),
      );
    }
  },
};

export const viewProduct: Journey = {
  name: 'view-product',
  weight: 15,
  through: ['storefront', 'catalog', 'pricing', 'inventory', 'search', 'shipping', 'db', 'cache'],
  async run(visit) {
    const { random } = visit;
    const [article, currency, country] = [random.pick(ARTICLES), random.pick(CURRENCIES), random.pick(COUNTRIES)];
    const page = await open(visit, 'product', { sku: article.sku, currency, country });
    const related = matchesOf(article.name)
      .filter((other) => other !== article)
      .slice(0, RELATED_SHOWN);
    expect(visit, 'the product has its name and brand', () => [page.name, page.brand], [
      article.name,
      article.brand?.name ?? 'House brand',
    ]);
    expect(visit, 'the product has its price', () => page.priceCents, priceOf(article, currency));
    expect(visit, 'the product is in stock unless sold out', () => page.inStock, !article.soldOut);
    expect(
      visit,
      'similar products are offered',
      () => page.related,
      related.map(({ sku }) => sku),
    );
    expect(visit, 'delivery is priced by weight', () => page.delivery, deliveryOf([{ article, quantity: 1 }], country));
  },
};

/** Searches twice, as people type: with capitals or without. */
export const search: Journey = {
  name: 'search',
  weight: 12,
  through: ['storefront', 'search', 'catalog', 'pricing', 'db', 'cache'],
  async run(visit) {
    const currency = visit.random.pick(CURRENCIES);
    for (const { name } of twoOf(visit, ARTICLES)) {
      const text = visit.random.chance(0.5) ? name : name.toLowerCase();
      const { results } = await open(visit, 'search', { text, currency }, LIST_SLOW_MS);
      const best = matchesOf(text).slice(0, RESULTS_SHOWN);
      if (
        !expect(
          visit,
          'the best matches come first',
          () => results.map(({ sku }) => sku),
          best.map(({ sku }) => sku),
        )
      )
        continue;
      expect(
        visit,
        'each result has its price',
        () => results.map(({ priceCents }) => priceCents),
        best.map((article) => priceOf(article, currency)),
      );
    }
  },
};
