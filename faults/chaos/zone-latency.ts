import { chaos, onZones } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const zoneLatency = chaos({
  name: 'zone-latency',
  summary: 'Every hop within a zone is slow.',
  category: 'network',
  sites: () => onZones({ kind: 'delay', delayMs: 250 }, metricAbove('network_ms', 1000)),
});
