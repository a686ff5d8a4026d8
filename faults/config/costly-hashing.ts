import { config } from '../config.ts';

export const costlyHashing = config({
  name: 'costly-hashing',
  summary: 'A work factor is raised past what the CPU limit can bear.',
  zones: 'both',
  settings: {
    shop: { auth: { 'password.cost': 15 } },
    rail: {
      keys: { 'signing.rounds': 600 },
    },
  },
});
