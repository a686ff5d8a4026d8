import { config, listed } from '../config.ts';

export const fewWorkers = config({
  name: 'few-workers',
  summary: 'A service whose requests take a while has one worker for them all.',
  zones: 'both',
  settings: listed({
    rail: {
      gateway: { 'server.workers': 1 },
    },
  }),
});
