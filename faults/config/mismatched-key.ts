import { config } from '../config.ts';

export const mismatchedKey = config({
  name: 'mismatched-key',
  summary: 'One zone signs with a key that the other does not know.',
  zones: 'one',
  settings: {
    shop: { auth: { 'token.keyId': 'key-2030-02' } },
    stream: {
      license: { 'vault.keyId': 8 },
    },
    rail: {
      keys: { 'signing.keyId': 'key-2030-02' },
      barcodes: { 'format.version': 3 },
    },
  },
});
