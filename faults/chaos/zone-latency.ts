import { chaos, onZones } from '../chaos.ts';

export const zoneLatency = chaos({
  name: 'zone-latency',
  summary: 'Every hop within a zone is slow.',
  category: 'network',
  sites: () => onZones({ kind: 'delay', delayMs: 250 }),
});
