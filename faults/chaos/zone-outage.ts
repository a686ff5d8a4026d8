import { chaos, onZones } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const zoneOutage = chaos({
  name: 'zone-outage',
  summary: 'A whole zone is unreachable.',
  category: 'network',
  sites: () => onZones({ kind: 'loss', share: 1 }, metricAbove('retransmits', 0)),
});
