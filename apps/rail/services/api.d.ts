/** The contracts between the railway's services. Money is euro cents, a date is YYYY-MM-DD, and a minute counts from midnight. */
import type { AnswerOf, Context as BaseContext, InputOf } from '../../lib/context.js';

export type TravelClass = 'standard' | 'first';
export type DayType = 'weekday' | 'saturday' | 'sunday';

export interface Station {
  code: string;
  name: string;
  changeMinutes: number;
  /** The lowest platform of each line that calls there. */
  platforms: Record<string, number>;
}

/** A line in one direction, such as `coast:out`. */
export type Course = string;

export interface Leg {
  course: Course;
  from: string;
  to: string;
  metres: number;
}

export interface Train {
  trainId: string;
  course: Course;
  days: DayType[];
  /** The minute of each call, by station. */
  calls: Record<string, number>;
  destination: string;
  unit: string;
}

export interface Ends {
  from: string;
  to: string;
}

export interface When {
  date: string;
  minute: number;
}

export interface Passenger {
  age: number;
  railcard?: string;
}

export interface Trip extends Ends, When {
  travelClass: TravelClass;
  passengers: Passenger[];
  currency: string;
}

export interface Quote {
  fareCents: number;
  passengerCents: number[];
  totalCents: number;
  taxCents: number;
  /** The total in the currency that was asked for. */
  shownCents: number;
}

export interface Ride extends Ends {
  trainId: string;
  departs: number;
  arrives: number;
}

export interface Carriage {
  trainId: string;
  date: string;
  travelClass: TravelClass;
}

export interface Seat {
  seat: string;
  window: boolean;
}

export interface Order extends Ends, Carriage {
  orderId: string;
  customerId: string;
  passengers: number;
  totalCents: number;
  seats: string[];
  status: 'open' | 'paid' | 'refunded';
}

export interface Ticket {
  ticketId: string;
  date: string;
  travelClass: TravelClass;
}

export interface Charge {
  paymentId: string;
  amountCents: number;
  card: string;
}

export interface Authorization {
  code: string;
  feeCents: number;
  challenged: boolean;
}

export interface Refund {
  refundCents: number;
  feeCents: number;
}

/** Users give the time as HH:MM. */
type Typed<T> = Omit<T, 'minute'> & { time: string };

export interface Api {
  gateway: {
    plan(input: Typed<Ends & When & { stepFree: boolean }>): AnswerOf<Api['planner']['plan']>;
    fare(input: Typed<Trip>): Quote;
    departures(input: Typed<When & { station: string }>): AnswerOf<Api['boards']['departures']>;
    login: Api['sso']['login'];
    profile(input: { token: string }): AnswerOf<Api['customers']['profile']>;
    receipt(input: { token: string; orderId: string }): { lines: string[] };
    reserveSeats: Api['reservations']['reserve'];
    cancelSeats: Api['reservations']['cancel'];
    book(input: Typed<Trip> & { token: string; orderId: string; trainId: string }): Order;
    pay: Api['booking']['pay'];
    tickets: Api['ticketing']['barcodes'];
    inspect: Api['inspection']['check'];
    topUp: Api['payments']['topUp'];
    balance: Api['wallet']['balance'];
    refundQuote: Api['refunds']['quote'];
    refund: Api['refunds']['refund'];
    claim: Api['claims']['file'];
  };
  sso: {
    login(input: { email: string; pin: string }): { token: string };
    verify(input: { token: string }): { customerId: string };
  };
  customers: {
    profile(input: { customerId: string }): { name: string; tier: string };
    onOrderPaid(input: Topics['order.paid']): object;
  };
  stations: { lookup(input: { codes: string[] }): { stations: Station[] } };
  network: { path(input: Ends): { legs: Leg[] } };
  distance: { between(input: Ends): { km: number } };
  holidays: { on(input: { date: string }): { name: string | null } };
  calendar: { dayType(input: { date: string }): { dayType: DayType } };
  timetable: { next(input: When & { courses: Course[]; station: string; count: number }): { trains: Train[] } };
  interchange: { minutes(input: { station: string; stepFree: boolean }): { minutes: number } };
  router: { connect(input: Ends & When & { stepFree: boolean }): { rides: Ride[]; changeMinutes: number } };
  planner: {
    plan(input: Ends & When & { stepFree: boolean }): { steps: string[]; minutes: number; changeMinutes: number };
  };
  realtime: { delays(input: { trainIds: string[] }): { minutes: number[] } };
  platforms: { assign(input: { station: string; trainIds: string[] }): { platforms: number[] } };
  boards: {
    departures(input: When & { station: string }): {
      station: string;
      rows: { trainId: string; destination: string; platform: number; status: string }[];
    };
  };
  tariffs: { base(input: Ends & { travelClass: TravelClass }): { cents: number } };
  demand: { percent(input: When): { percent: number } };
  fares: { price(input: Ends & When & { travelClass: TravelClass }): { cents: number } };
  railcards: { percent(input: { railcard: string; date: string }): { percent: number } };
  discounts: { apply(input: { cents: number; date: string; passengers: Passenger[] }): { passengerCents: number[] } };
  tax: { included(input: { cents: number }): { taxCents: number } };
  currency: { convert(input: { cents: number; currency: string }): { cents: number } };
  quotes: { quote(input: Trip): Quote };
  fleet: { formation(input: { trainId: string }): { coaches: Tables['units']['coaches'] } };
  coaches: { seats(input: { trainId: string; travelClass: TravelClass }): { seats: Seat[] } };
  seating: {
    hold(input: Carriage & { holder: string; count: number }): { seats: string[] };
    release(input: Carriage & { holder: string }): { released: number };
  };
  reservations: {
    reserve(input: Carriage & { reservationId: string; count: number }): { seats: string[] };
    cancel(input: { reservationId: string }): { released: number };
  };
  orders: {
    open(input: Trip & { orderId: string; customerId: string; trainId: string }): Order;
    get(input: { orderId: string }): Order;
    markPaid(input: { orderId: string }): object;
  };
  booking: {
    book(input: Trip & { token: string; orderId: string; trainId: string }): Order;
    pay(input: { orderId: string; card: string }): { code: string; barcodes: string[] };
  };
  risk: { assess(input: { amountCents: number; card: string }): { challenged: boolean } };
  acquirer: {
    authorize(input: Charge): { code: string; feeCents: number };
    status(input: { terminal: string }): { online: boolean };
  };
  ledger: { post(input: { entryId: string; from: string; to: string; cents: number }): { posted: boolean } };
  wallet: {
    credit(input: { walletId: string; entryId: string; cents: number; reason: 'top-up' | 'refund' | 'claim' }): {
      cents: number;
    };
    balance(input: { walletId: string }): { cents: number };
  };
  payments: {
    charge(input: Charge): Authorization;
    topUp(input: Charge & { walletId: string }): Authorization;
  };
  keys: { sign(input: { texts: string[] }): { signatures: string[] } };
  barcodes: {
    encode(input: { tickets: Ticket[] }): { barcodes: string[] };
    decode(input: { barcode: string }): Ticket;
  };
  ticketing: {
    issue(input: { orderId: string }): { barcodes: string[] };
    barcodes(input: { orderId: string }): { barcodes: string[] };
  };
  inspection: {
    check(input: { barcode: string; date: string; travelClass: TravelClass }): {
      verdict: 'valid' | 'refunded' | 'wrong-date' | 'wrong-class';
    };
  };
  refunds: {
    quote(input: { orderId: string; today: string }): Refund;
    refund(input: { orderId: string; today: string; walletId: string }): Refund;
  };
  claims: {
    file(input: { claimId: string; orderId: string; walletId: string }): { delayMinutes: number; cents: number };
  };
  receipts: { render(input: { orderId: string; customerId: string }): { lines: string[] } };
}

export interface Topics {
  'order.paid': { orderId: string; totalCents: number };
}

export interface Tables {
  customers: { customerId: string; email: string; name: string; pin: string; points: number };
  points: { points: number };
  stations: Station;
  /** Each station's distance from the start of the line. */
  lines: { line: string; metres: Record<string, number> };
  holidays: { name: string };
  trains: Train;
  delays: { seconds: number };
  railcards: { percent: number; validUntil: string };
  rates: { perEuro: number; step: number };
  units: { coaches: { letter: string; travelClass: TravelClass; rows: number }[] };
  /** Who holds each seat. */
  seat_maps: { holders: Record<string, string> };
  reservations: Carriage & { seats: string[] };
  orders: Order;
  card_ranges: { blocked: boolean };
  entries: { from: string; to: string; cents: number };
  accounts: { cents: number };
  tickets: Ticket & { orderId: string; voided: boolean };
  claims: { orderId: string; cents: number };
}

export type Context = BaseContext<Api, Tables, Topics>;

export type Route<Service extends keyof Api, Name extends keyof Api[Service]> = (
  ctx: Context,
  input: InputOf<Api[Service][Name]>,
) => Promise<AnswerOf<Api[Service][Name]>>;
