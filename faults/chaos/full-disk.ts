import { chaos, onStore } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const fullDisk = chaos({
  name: 'full-disk',
  summary: "Temporary files fill the database's disk, so writes fail.",
  category: 'disk',
  sites: () => [
    {
      ...onStore('db', undefined, {}, () => [{ action: 'fill', share: 1.01 }, { action: 'reclaim_space' }]),
      reveals: [metricAbove('disk_utilization', 0.98)('db')],
    },
  ],
});
