import { chaos, onPods } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

export const wedgedPod = chaos({
  name: 'wedged-pod',
  summary: 'Pods stay ready and answer nothing.',
  category: 'hang',
  sites: (app) => onPods(app, { kind: 'freeze' }, metricAbove('timeouts', 0)),
});
