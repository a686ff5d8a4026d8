import type { Journey } from '../../../venues/application.ts';
import { checkFare, planTrip, readBoard } from './enquiring.ts';
import { claimForDelay, fetchReceipt, topUp } from './settling.ts';
import { bookAndCancel, reserveSeats, showTicket } from './travelling.ts';

export const JOURNEYS: readonly Journey[] = [
  planTrip,
  checkFare,
  readBoard,
  reserveSeats,
  bookAndCancel,
  showTicket,
  topUp,
  fetchReceipt,
  claimForDelay,
];
