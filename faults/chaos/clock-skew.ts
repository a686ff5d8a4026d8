import { chaos, onPods } from '../chaos.ts';
import { metricAbove } from '../reads.ts';

/** The services whose answers depend on the time. */
const GO_BY_THE_CLOCK: Record<string, readonly string[]> = { shop: ['auth'], stream: ['identity'], rail: ['sso'] };

export const clockSkew = chaos({
  name: 'clock-skew',
  summary: "Pods' clocks run a quarter of an hour fast.",
  category: 'clock',
  sites: (app) =>
    onPods(app, { kind: 'clock', offsetMs: 900_000 }, metricAbove('clock_offset_seconds', 60)).filter(({ target }) =>
      GO_BY_THE_CLOCK[app.name]?.includes(target),
    ),
});
