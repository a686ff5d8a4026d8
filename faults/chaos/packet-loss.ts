import { chaos, onZoneOfService } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const packetLoss = chaos({
  name: 'packet-loss',
  summary: 'Requests into a service in one zone are often lost.',
  category: 'network',
  sites: (app) => onZoneOfService(app, { kind: 'loss', share: 0.6 }, metricAbove('retransmits', 0)),
});
