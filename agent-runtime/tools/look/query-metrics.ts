import { z } from 'zod';
import { round } from '../../../common/collections.ts';
import { toSeconds } from '../../../common/duration.ts';
import { must } from '../../../common/errors.ts';
import { journeySeries } from '../../../venues/application.ts';
import { zoneFilter } from '../../../venues/capabilities.ts';
import { COUNTERS, type Counter, GAUGES, type Gauge } from '../../../venues/telemetry/metric-names.ts';
import { type Measure, RETENTION_MS, SAMPLE_MS } from '../../../venues/telemetry/metrics.ts';
import { invalid, knownJourney, knownTarget, oneOf, refused } from '../../policy.ts';
import { name, tool, zone } from '../tool.ts';
import { askPrometheus } from './promql.ts';

const MAX_POINTS = 120;

const DERIVED: readonly (readonly [string, string, Measure])[] = [
  ['error_ratio', 'the share of requests that failed', { ratio: 'errors', of: 'requests' }],
  ['latency_p50_ms', 'median latency', { latencyQuantile: 0.5 }],
  ['latency_p95_ms', '95th percentile of latency', { latencyQuantile: 0.95 }],
  ['latency_p99_ms', '99th percentile of latency', { latencyQuantile: 0.99 }],
];

const ALL = [
  ...DERIVED,
  ...Object.entries(COUNTERS).map(([metric, meaning]) => [metric, meaning, { perSecond: metric as Counter }] as const),
  ...Object.entries(GAUGES).map(([metric, meaning]) => [metric, meaning, { gauge: metric as Gauge }] as const),
];
const MEASURES = new Map<string, Measure>(ALL.map(([metric, , measure]) => [metric, measure]));
const GLOSSARY = ALL.map(([metric, meaning]) => `${metric}: ${meaning}`);

export const queryMetrics = tool({
  name: 'query_metrics',
  kind: 'look',
  description: `Time series for each zone, oldest point first. Counters are given per second. Metrics:\n${GLOSSARY.join('\n')}`,
  schema: z.strictObject({
    metric: name.optional(),
    query: z
      .string()
      .min(1)
      .max(4000)
      .optional()
      .describe(
        'PromQL, in place of a metric. Unless the application has its own Prometheus, the series are mesh_NAME_total, mesh_NAME for a gauge, and mesh_request_duration_seconds_bucket, by target and zone',
      ),
    service: name.optional().describe('A service, store or zone; all services if left out'),
    journey: name
      .optional()
      .describe('One kind of user journey, in place of a service, for the metrics of journeys and checks'),
    zone: zone.optional(),
    overSeconds: z
      .number()
      .int()
      .min(10)
      .max(RETENTION_MS / 1000)
      .default(300)
      .describe('How far back to look'),
    stepSeconds: z.number().int().min(10).multipleOf(10).default(30),
  }),
  run(context, { metric = '', query, service, journey, zone, overSeconds, stepSeconds }) {
    const { app, venue, clock } = context;
    const { prometheus } = venue.backends ?? {};
    if (query === undefined && metric === '') throw invalid('give a metric or a query');
    if (query !== undefined && !prometheus && !venue.telemetry.scrapes)
      throw refused('no Prometheus watches this application; name a metric');
    if (query !== undefined || (prometheus && !MEASURES.has(metric))) {
      const points = Math.ceil(overSeconds / stepSeconds);
      requireFewPoints(points);
      return askPrometheus(context, query ?? metric, points, stepSeconds);
    }
    const measure = must(MEASURES.get(oneOf(metric, [...MEASURES.keys()], 'metric')), 'measure');
    const named = journey === undefined ? service : app.entry;
    const targets = named === undefined ? app.services.map(({ name }) => name) : [knownTarget(app, named)];
    const ofJourney = journey === undefined ? undefined : journeySeries(app.entry, knownJourney(app, journey));
    const stepMs = stepSeconds * 1000;
    const lastMs = Math.floor(clock.now() / SAMPLE_MS) * SAMPLE_MS;
    const count = Math.ceil(Math.min(overSeconds * 1000, lastMs) / stepMs);
    requireFewPoints(count);
    const times = Array.from({ length: count }, (_, index) => lastMs - (count - 1 - index) * stepMs);
    const only = zoneFilter(venue.capabilities, zone);
    const series = targets.flatMap((target) =>
      (only ? [only] : venue.capabilities.zones).map((each) => ({
        service: target,
        ...(ofJourney && { journey }),
        zone: each,
        values: times.map((toMs) => {
          const value = venue.telemetry.metrics.read(ofJourney ?? target, each, measure, toMs, stepMs);
          return value === undefined ? null : round(value, 3);
        }),
      })),
    );
    return { metric, atSeconds: times.map(toSeconds), series };
  },
});

function requireFewPoints(count: number): void {
  if (count > MAX_POINTS) throw invalid(`that is ${count} points and the limit is ${MAX_POINTS}; raise stepSeconds`);
}
