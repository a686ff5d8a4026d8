import { chaos, onZones } from '../chaos.ts';

export const zoneOutage = chaos({
  name: 'zone-outage',
  summary: 'A whole zone is unreachable.',
  category: 'network',
  sites: () => onZones({ kind: 'loss', share: 1 }),
});
