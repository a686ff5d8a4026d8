/** The contracts between the shop's services. Money is whole cents. */
import type { AnswerOf, Context as BaseContext, InputOf } from '../../lib/context.js';

export interface Product {
  sku: string;
  name: string;
  category: string;
  weightGrams: number;
  /** Some products have none. */
  brand?: { name: string };
}

export interface Item {
  sku: string;
  quantity: number;
}

export interface Basket {
  items: Item[];
  currency: string;
  coupon?: string;
}

export interface Quote {
  subtotalCents: number;
  discountCents: number;
  taxCents: number;
  totalCents: number;
}

export interface Totals extends Quote {
  shippingCents: number;
  /** `totalCents` plus shipping. */
  payableCents: number;
}

export interface Order {
  orderId: string;
  userId: string;
  items: Item[];
  country: string;
  currency: string;
  payableCents: number;
  placedMs: number;
}

export interface Charge {
  paymentId: string;
  amountCents: number;
  card: string;
}

export interface Payment {
  paymentId: string;
  amountCents: number;
  feeCents: number;
  last4: string;
}

export interface Shipment {
  orderId: string;
  carrier: string;
  trackingCode: string;
  days: number;
}

export interface Message {
  reference: string;
  to: string;
  text: string;
}

export interface Listing {
  sku: string;
  name: string;
  priceCents: number;
}

export interface Credentials {
  email: string;
  password: string;
}

export interface Purchase {
  orderId: string;
  cartId: string;
  currency: string;
  country: string;
  card: string;
  coupon?: string;
}

export interface Api {
  storefront: {
    category(input: { category: string; currency: string }): { products: (Listing & { inStock: boolean })[] };
    product(input: { sku: string; currency: string; country: string }): Listing & {
      brand: string;
      inStock: boolean;
      related: string[] | null;
      delivery: AnswerOf<Api['shipping']['quote']> | null;
    };
    search(input: { text: string; currency: string }): { results: Listing[] };
    setCartItem: Api['cart']['setItem'];
    viewCart(input: { cartId: string; currency: string; coupon?: string }): { items: Item[]; quote: Quote };
    estimate: Api['checkout']['preview'];
    checkout(input: Purchase & { token: string }): Order;
    order(input: { token: string; orderId: string }): { order: Order; shipment: Shipment | null };
    orders(input: { token: string }): AnswerOf<Api['checkout']['history']>;
    register: Api['auth']['register'];
    login: Api['auth']['login'];
    logout: Api['auth']['logout'];
    loadGiftCard: Api['payment']['loadGiftCard'];
    giftCard: Api['payment']['balance'];
    hold: Api['inventory']['reserve'];
    cancelHold: Api['inventory']['release'];
    inbox: Api['notification']['inbox'];
  };
  auth: {
    register(input: Credentials & { name: string }): { userId: string };
    login(input: Credentials): { token: string; userId: string };
    verify(input: { token: string }): { userId: string };
    logout(input: { token: string }): object;
  };
  catalog: {
    list(input: { category: string }): { products: Product[] };
    get(input: { sku: string }): Product;
    getMany(input: { skus: string[] }): { products: Product[] };
  };
  search: {
    query(input: { text: string }): { hits: { sku: string; name: string }[] };
    related(input: { sku: string }): { skus: string[] };
  };
  pricing: {
    prices(input: { skus: string[]; currency: string }): { prices: Record<string, number> };
    quote(input: Basket): Quote;
  };
  cart: {
    setItem(input: Item & { cartId: string }): { items: Item[] };
    get(input: { cartId: string }): { items: Item[] };
    clear(input: { cartId: string }): object;
  };
  inventory: {
    levels(input: { skus: string[] }): { inStock: Record<string, boolean> };
    reserve(input: { reservationId: string; items: Item[] }): { units: number };
    release(input: { reservationId: string }): { units: number };
  };
  checkout: {
    preview(input: Basket & { country: string }): Totals;
    place(input: Purchase & { userId: string }): Order;
    getOrder(input: { orderId: string; userId: string }): Order;
    history(input: { userId: string }): { orders: Order[]; spentCents: number };
  };
  payment: {
    charge(input: Charge): Payment;
    loadGiftCard(input: Charge & { giftCardId: string; email: string }): { balanceCents: number };
    balance(input: { giftCardId: string }): { balanceCents: number };
  };
  shipping: {
    /** In US cents, whatever the currency of the order. */
    quote(input: { items: Item[]; country: string }): { cents: number; days: number };
    onOrderPlaced(input: Topics['order.placed']): object;
    track(input: { orderId: string }): Shipment;
  };
  notification: {
    onOrderPlaced(input: Topics['order.placed']): object;
    onAccountCreated(input: Topics['account.created']): object;
    onGiftCardLoaded(input: Topics['giftcard.loaded']): object;
    inbox(input: { reference: string }): { messages: Message[] };
  };
}

export interface Topics {
  'order.placed': Order;
  'account.created': { userId: string; email: string; name: string };
  'giftcard.loaded': { giftCardId: string; paymentId: string; email: string; amountCents: number };
}

export interface Tables {
  users: { userId: string; name: string; passwordHash: string };
  products: Product;
  postings: { term: string; skus: string[] };
  prices: { cents: number };
  rates: { perDollar: number };
  coupons: { percent: number; minimumCents: number };
  stock: { available: number; reorderTo: number };
  reservations: { items: Item[] };
  orders: Order;
  payments: Payment;
  gift_cards: { balanceCents: number };
  tariffs: { carrier: string; baseCents: number; perKiloCents: number; days: number };
  shipments: Shipment;
  messages: Message;
}

export type Context = BaseContext<Api, Tables, Topics>;

export type Route<Service extends keyof Api, Name extends keyof Api[Service]> = (
  ctx: Context,
  input: InputOf<Api[Service][Name]>,
) => Promise<AnswerOf<Api[Service][Name]>>;
