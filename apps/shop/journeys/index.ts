import type { Journey } from '../../../venues/application.ts';
import { browse, search, viewProduct } from './browsing.ts';
import { clickAndCollect, estimate, fillCart, purchase } from './buying.ts';
import { giftCard, orderHistory, signUp } from './customer.ts';

export const JOURNEYS: readonly Journey[] = [
  browse,
  viewProduct,
  search,
  fillCart,
  estimate,
  purchase,
  clickAndCollect,
  giftCard,
  signUp,
  orderHistory,
];
