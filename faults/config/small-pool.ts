import { config } from '../config.ts';

export const smallPool = config({
  name: 'small-pool',
  summary: 'The pool has one connection, so a transaction that needs a second waits for itself.',
  zones: 'both',
  settings: { shop: { payment: { 'db.poolSize': 1 }, shipping: { 'db.poolSize': 1 } } },
});
