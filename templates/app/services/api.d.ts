/** The contracts between the cinema's services. Money is whole cents. */
import type { AnswerOf, Context as BaseContext, InputOf } from '../lib/context.js';

export interface Show {
  id: string;
  title: string;
  day: string;
  /** Minutes after midnight. */
  startMinute: number;
  screen: number;
  adultCents: number;
  childCents: number;
}

export interface Party {
  adults: number;
  children: number;
}

export interface Booking extends Party {
  showId: string;
  totalCents: number;
  status: 'paid' | 'cancelled';
}

export interface Api {
  kiosk: {
    programme(input: { day: string }): { shows: { id: string; title: string; time: string; price: string }[] };
    book(input: Party & { bookingId: string; showId: string }): { total: string };
    ticket(input: { bookingId: string }): {
      title: string;
      time: string;
      screen: number;
      seats: number;
      code: string | null;
    };
    cancel(input: { bookingId: string }): { refund: string };
  };
  shows: {
    onDay(input: { day: string }): { shows: Show[] };
    details(input: { showId: string }): Show;
  };
  bookings: {
    create(input: Party & { bookingId: string; showId: string }): { totalCents: number };
    find(input: { bookingId: string }): Booking & { code: string | null };
    cancel(input: { bookingId: string }): { refundCents: number };
    onBooked(input: Topics['booking.made']): object;
  };
}

export interface Tables {
  shows: Show;
  bookings: Booking;
  codes: { code: string };
}

export interface Topics {
  'booking.made': { bookingId: string; showId: string };
}

export type Context = BaseContext<Api, Tables, Topics>;

export type Route<Service extends keyof Api, Name extends keyof Api[Service]> = (
  ctx: Context,
  input: InputOf<Api[Service][Name]>,
) => Promise<AnswerOf<Api[Service][Name]>>;
