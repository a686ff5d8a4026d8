import { config } from '../config.ts';

export const wrongRate = config({
  name: 'wrong-rate',
  summary: 'A business figure is wrong, so every status is fine and the answers are not.',
  zones: 'both',
  settings: {
    shop: {
      pricing: { 'tax.basisPoints': 8250 },
      payment: { 'fee.basisPoints': 29 },
      shipping: { 'parcel.packagingGrams': 1500 },
      checkout: { 'shipping.freeFromCents': 2500 },
      inventory: { 'stock.safetyUnits': 500 },
    },
    stream: {
      inspector: { 'media.defaultFps': 50 },
      transcoder: { 'bitrate.percent': 10 },
      captioner: { 'cues.offsetMs': 1500 },
      playback: { 'basic.maxHeight': 1080 },
    },
    rail: {
      customers: { 'points.perEuro': 20 },
      network: { 'hub.station': 'DUN' },
      platforms: { 'inbound.offset': 2 },
      demand: { 'sunday.percent': 8 },
      discounts: { 'child.underAge': 18 },
      currency: { 'rates.marginPercent': 3 },
      fleet: { 'units.fallback': 'regional' },
      coaches: { 'seats.abreast': 2 },
      orders: { 'seats.fromAge': 0 },
      wallet: { 'bonus.percent': 50 },
    },
  },
});
