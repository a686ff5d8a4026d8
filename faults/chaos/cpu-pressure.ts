import { chaos, onPods } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const cpuPressure = chaos({
  name: 'cpu-pressure',
  summary: 'A runaway process in the pod takes nearly all of its CPU.',
  category: 'cpu',
  sites: (app) => onPods(app, { kind: 'cpu', shareOfLimit: 32 }, metricAbove('cpu_utilization', 0.9)),
});
