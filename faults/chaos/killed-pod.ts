import { chaos, onPods } from '../chaos.ts';
import { described } from '../reads.ts';

export const killedPod = chaos({
  name: 'killed-pod',
  summary: 'Something on the node keeps killing the container.',
  category: 'crash',
  sites: (app) => onPods(app, { kind: 'kill', everyMs: 15_000, fromNodes: true }, described('"exitCode":137')),
});
