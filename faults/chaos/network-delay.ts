import { chaos, onZoneOfService } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const networkDelay = chaos({
  name: 'network-delay',
  summary: 'Requests into a service in one zone are delayed.',
  category: 'network',
  sites: (app) => onZoneOfService(app, { kind: 'delay', delayMs: 900 }, metricAbove('network_ms', 80)),
});
