import { chaos, onLinks } from '../chaos.ts';

export const packetLoss = chaos({
  name: 'packet-loss',
  summary: 'Requests into a service in one zone are often lost.',
  category: 'network',
  sites: (app) => onLinks(app, { kind: 'loss', share: 0.6 }),
});
