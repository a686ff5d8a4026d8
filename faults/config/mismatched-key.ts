import { config } from '../config.ts';

export const mismatchedKey = config({
  name: 'mismatched-key',
  summary: 'One zone signs with a key that the other does not know.',
  zones: 'one',
  needsBothZones: true,
});
