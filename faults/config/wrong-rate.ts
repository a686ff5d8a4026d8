import { config, listed } from '../config.ts';

export const wrongRate = config({
  name: 'wrong-rate',
  summary: 'A business figure is wrong, so every status is fine and the answers are not.',
  zones: 'both',
  settings: listed({
    shop: {
      pricing: { 'tax.basisPoints': 8250 },
      payment: { 'fee.basisPoints': 29 },
      shipping: { 'parcel.packagingGrams': 1500 },
      checkout: { 'shipping.freeFromCents': 2500 },
      inventory: { 'stock.safetyUnits': 500 },
    },
  }),
});
