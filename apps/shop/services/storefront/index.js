/** The storefront is the only service that users reach. It builds each page from the others' answers. */
import { category, product, search } from './browsing.js';
import { checkout, estimate, order, orders, setCartItem, viewCart } from './buying.js';
import { cancelHold, giftCard, hold, inbox, loadGiftCard, login, logout, register } from './customer.js';

export {
  cancelHold,
  category,
  checkout,
  estimate,
  giftCard,
  hold,
  inbox,
  loadGiftCard,
  login,
  logout,
  order,
  orders,
  product,
  register,
  search,
  setCartItem,
  viewCart,
};
