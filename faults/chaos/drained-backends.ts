import { chaos, onPods } from '../chaos.ts';
import { traced } from '../reads.ts';

export const drainedBackends = chaos({
  name: 'drained-backends',
  summary: 'The load balancer takes healthy pods to be shutting down, and sends them nothing.',
  category: 'balancer',
  part: 'load-balancer',
  sites: (app) => onPods(app, { kind: 'drain' }, traced('every backend is draining')),
});
