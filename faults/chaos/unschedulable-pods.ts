import { chaos, onZoneOfService } from '../chaos.ts';
import { described } from '../reads.ts';

export const unschedulablePods = chaos({
  name: 'unschedulable-pods',
  summary: "A zone's nodes are relabelled and a service's pods evicted, so their replacements stay Pending.",
  category: 'scheduling',
  touchesNodes: true,
  sites: (app) => onZoneOfService(app, { kind: 'nodes' }, described('FailedScheduling')),
});
