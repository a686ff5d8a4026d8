import { chaos, onPods } from '../chaos.ts';

export const clockSkew = chaos({
  name: 'clock-skew',
  summary: "Pods' clocks run a quarter of an hour fast.",
  category: 'clock',
  sites: (app) => onPods(app, { kind: 'clock', offsetMs: 900_000 }),
});
