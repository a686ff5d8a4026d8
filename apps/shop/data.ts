import { groupBy } from '../../common/collections.ts';
import { MINUTE } from '../../common/duration.ts';
import { Random } from '../../common/random.ts';
import type { Table } from '../../venues/application.ts';
import { rowsOf } from '../rows.ts';
import type { Order, Product, Tables } from './services/api.js';

/** The shop's stored data at the start of every run. It does not depend on the run's seed. */
const random = Random.stream(0, 'shop data');

const MATERIALS = ['Oak', 'Steel', 'Linen', 'Copper', 'Walnut', 'Canvas'];
export const GOODS: Readonly<Record<string, readonly string[]>> = {
  home: ['Lamp', 'Stool', 'Shelf', 'Mirror', 'Basket'],
  kitchen: ['Kettle', 'Tray', 'Bowl', 'Grinder', 'Apron'],
  garden: ['Planter', 'Trowel', 'Bench', 'Lantern', 'Trellis'],
  travel: ['Satchel', 'Flask', 'Wallet', 'Compass', 'Hammock'],
};

export interface Article extends Product {
  cents: number;
  soldOut: boolean;
}

export const ARTICLES: readonly Article[] = Object.entries(GOODS)
  .flatMap(([category, goods]) =>
    goods.flatMap((good) => MATERIALS.map((material) => ({ category, name: `${material} ${good}` }))),
  )
  .map((article, index) => ({
    ...article,
    sku: `sku-${String(index + 1).padStart(3, '0')}`,
    weightGrams: random.integer(80, 2400),
    brand: random.chance(0.5) ? { name: random.pick(['Norr', 'Fieldhouse', 'Tamarack']) } : undefined,
    cents: random.integer(450, 7999),
    soldOut: index % 15 === 7,
  }));

export const RATES: Readonly<Record<string, number>> = { USD: 1, EUR: 0.9173, GBP: 0.7861, CAD: 1.3549 };

export const COUPONS: Readonly<Record<string, Tables['coupons']>> = {
  SAVE10: { percent: 10, minimumCents: 1000 },
  SPRING15: { percent: 15, minimumCents: 3000 },
};

export const TARIFFS: Readonly<Record<string, Tables['tariffs']>> = {
  US: { carrier: 'Interstate Post', baseCents: 399, perKiloCents: 85, days: 3 },
  CA: { carrier: 'Maple Freight', baseCents: 749, perKiloCents: 140, days: 5 },
  DE: { carrier: 'Atlantic Air', baseCents: 1190, perKiloCents: 260, days: 7 },
  GB: { carrier: 'Atlantic Air', baseCents: 1090, perKiloCents: 240, days: 6 },
};

export interface Customer {
  userId: string;
  email: string;
  password: string;
  pastOrders: Order[];
}

function customers(kind: string, count: number, pastOrders: number): Customer[] {
  return Array.from({ length: count }, (_, index) => {
    const userId = `${kind}${index + 1}`;
    const order = (_: unknown, number: number): Order => ({
      orderId: `order-${random.hex(12)}`,
      userId,
      items: [{ sku: random.pick(ARTICLES).sku, quantity: 1 }],
      country: 'US',
      currency: 'USD',
      payableCents: random.integer(900, 19_000),
      placedMs: Date.UTC(2029, number, 1 + (index % 28)),
    });
    return {
      userId,
      email: `${userId}@example.com`,
      password: random.hex(12),
      pastOrders: Array.from({ length: pastOrders }, order),
    };
  });
}

export const BUYERS: readonly Customer[] = customers('buyer', 300, 0);
/** They come back to look at their orders and place no new ones, so the right answer never changes. */
export const REGULARS: readonly Customer[] = customers('regular', 100, 7);

/** What the auth service stores for a password: 32-bit FNV-1a, in base 36. */
function passwordHash({ email, password }: Customer): string {
  const bytes = Buffer.from(`${email}:${password}`);
  return (bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(36);
}

const postings = groupBy(
  ARTICLES.flatMap(({ sku, name }) =>
    name
      .toLowerCase()
      .split(' ')
      .map((term) => ({ term, sku })),
  ),
  ({ term }) => term,
);
const retainMs = 10 * MINUTE;

export const TABLES: readonly Table[] = [
  {
    name: 'users',
    owner: 'auth',
    retainMs,
    rows: rowsOf([...BUYERS, ...REGULARS], (user) => [
      user.email,
      { userId: user.userId, name: user.userId, passwordHash: passwordHash(user) },
    ]),
  },
  {
    name: 'products',
    owner: 'catalog',
    indexes: ['category'],
    rows: rowsOf(ARTICLES, ({ sku, name, category, weightGrams, brand }) => [
      sku,
      { sku, name, category, weightGrams, brand },
    ]),
  },
  {
    name: 'postings',
    owner: 'search',
    rows: rowsOf(postings, ([term, found]) => [term, { term, skus: found.map(({ sku }) => sku) }]),
  },
  { name: 'prices', owner: 'pricing', rows: rowsOf(ARTICLES, ({ sku, cents }) => [sku, { cents }]) },
  {
    name: 'rates',
    owner: 'pricing',
    rows: rowsOf(Object.entries(RATES), ([currency, perDollar]) => [currency, { perDollar }]),
  },
  { name: 'coupons', owner: 'pricing', rows: COUPONS },
  {
    name: 'stock',
    owner: 'inventory',
    rows: rowsOf(ARTICLES, ({ sku, soldOut }) => [
      sku,
      soldOut ? { available: 0, reorderTo: 0 } : { available: 120, reorderTo: 200 },
    ]),
  },
  { name: 'reservations', owner: 'inventory', retainMs },
  {
    name: 'orders',
    owner: 'checkout',
    indexes: ['userId'],
    retainMs,
    rows: rowsOf(
      REGULARS.flatMap(({ pastOrders }) => pastOrders),
      (order) => [order.orderId, order],
    ),
  },
  { name: 'payments', owner: 'payment', retainMs },
  { name: 'gift_cards', owner: 'payment', retainMs },
  { name: 'tariffs', owner: 'shipping', rows: TARIFFS },
  { name: 'shipments', owner: 'shipping', retainMs },
  { name: 'messages', owner: 'notification', indexes: ['reference'], retainMs },
];
