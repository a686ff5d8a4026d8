import { chaos, onPods } from '../chaos.ts';

export const memoryPressure = chaos({
  name: 'memory-pressure',
  summary: "A memory-backed volume fills the pod's limit, so each container is killed.",
  category: 'memory',
  sites: (app) => onPods(app, { kind: 'memory', shareOfLimit: 1 }),
});
