import { chaos, onPods } from '../chaos.ts';
import { described } from '../reads.ts';

export const memoryPressure = chaos({
  name: 'memory-pressure',
  summary: 'Something else in the pod takes all its memory, so each container is killed.',
  category: 'memory',
  sites: (app) => onPods(app, { kind: 'memory', shareOfLimit: 1 }, described('OOMKilled')),
});
