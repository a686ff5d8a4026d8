import { chaos, onPods } from '../chaos.ts';
import { metricAbove } from '../reads.ts';
import { listedSites } from '../sites.ts';

export const clockSkew = chaos({
  name: 'clock-skew',
  summary: "The clocks of a service's nodes run a quarter of an hour fast.",
  category: 'clock',
  sites: (app) =>
    onPods(app, { kind: 'clock', offsetMs: 900_000, fromNodes: true }, metricAbove('clock_offset_seconds', 60))
      .filter(({ target }) => listedSites(app).clockSensitive?.includes(target))
      // A wrong clock does no harm while it is the only one.
      .map((site) => ({ ...site, needsBothZones: true })),
});
