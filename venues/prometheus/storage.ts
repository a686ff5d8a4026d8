import { obtain } from '../../common/collections.ts';
import { type Application, labelsOfSeries, seriesOf, targetsOf, ZONES, type Zone } from '../application.ts';
import { ADMIN_PORT, CONTROL } from '../kubernetes/pods/protocol.ts';
import { type Labels, labelsFrom, matchesAll, NAME, withLabel } from '../query/labels.ts';
import type { Storage, StoredSeries } from '../query/promql/series.ts';
import { COLUMN, isGauge, METRICS, type Metric } from '../telemetry/metric-names.ts';
import type { Series } from '../telemetry/metrics.ts';
import type { Scrape, Scrapes } from '../telemetry/scrapes.ts';
import { type Family, familyOf, LATENCY_BUCKETS, latencyFamily, POD_PREFIX } from './families.ts';
import { MESH_PREFIX } from './rules.ts';

/** The series that a Prometheus would hold if it scraped a built-in application's pods at each sample. */

export const POD_JOB = 'services';

/** What a service's own pods count or measure. The load generator exposes these and all the rest. */
const POD_METRICS: readonly Metric[] = [
  ...METRICS.slice(0, COLUMN.publish_errors + 1),
  'log_errors',
  'log_warnings',
  'auth_failures',
  'permission_denials',
  'statement_timeouts',
  'sequential_scans',
  'rejected_writes',
  'cpu_utilization',
  'cpu_backlog_ms',
  'memory_utilization',
  'pool_utilization',
  'worker_utilization',
  'clock_offset_seconds',
];
const EXPOSED = [
  [MESH_PREFIX, METRICS],
  [POD_PREFIX, POD_METRICS],
] as const;

export const FAMILIES: readonly Family[] = EXPOSED.flatMap(([prefix, metrics]) => [
  ...metrics.map((metric) => familyOf(prefix, metric)),
  latencyFamily(prefix),
]);

export interface Scraped {
  application: Application;
  namespace: string;
  scrapes: Scrapes;
  /** When each alert fired and, if it has, resolved. */
  firings: readonly { labels: Record<string, string>; fromMs: number; toMs: number | undefined }[];
}

type Samples = Omit<StoredSeries, 'labels'>;

/** The series of one metric name. */
type Source = [name: string, list: () => Listed[]];

interface Listed {
  labels: Labels;
  /** One for each scrape. */
  values(this: void): (number | undefined)[];
}

/** A value at one scrape. `key` tells one series from another. */
interface Found {
  key: unknown;
  labels: Record<string, string>;
  at: number;
  value: number;
}

export function scrapedStorage(scraped: Scraped): Storage {
  const scrapes = scraped.scrapes.list();
  const sources = [...metricSources(scraped), upSource(scraped, scrapes), alertSource(scraped, scrapes)];
  return {
    select(matchers) {
      const onName = matchers.filter(({ label }) => label === NAME);
      return sources
        .filter(([name]) => onName.every(({ test }) => test(name)))
        .flatMap(([name, list]) =>
          list().map(({ labels, values }) => ({ labels: withLabel(labels, NAME, name), values })),
        )
        .filter(({ labels }) => matchesAll(matchers, labels))
        .map(({ labels, values }) => ({ labels, read: () => samplesAt(scrapes, values()) }));
    },
  };
}

function samplesAt(scrapes: readonly Scrape[], found: readonly (number | undefined)[]): Samples {
  const samples = { timesMs: [] as number[], values: [] as number[], staleAtMs: [] as number[] };
  for (const [at, { atMs }] of scrapes.entries()) {
    const value = found[at];
    if (value !== undefined) {
      samples.timesMs.push(atMs);
      samples.values.push(value);
    } else if (found[at - 1] !== undefined) samples.staleAtMs.push(atMs);
  }
  return samples;
}

/**
 * The load generator exposes every series from the start. A service's pod exposes its own gauges, and each counter from
 * its first count on.
 */
function metricSources({ application, namespace, scrapes: { metrics } }: Scraped): Source[] {
  const services = application.services.map(({ name }) => name);
  return EXPOSED.flatMap(([prefix, exposed]): Source[] => {
    const isMesh = prefix === MESH_PREFIX;
    const scraper = isMesh ? { ...loadGeneratorLabels(namespace), run: namespace } : { job: POD_JOB, namespace };
    const over = (names: readonly string[], read: (series: Series) => (number | undefined)[], le?: string): Listed[] =>
      names.flatMap((name) =>
        ZONES.map((zone) => ({
          labels: labelsFrom({ ...scraper, ...labelsOfSeries(name), zone, le }),
          values: () => read(metrics.of(name)[zone]),
        })),
      );
    const counter = (columns: number[], existsWith = columns, le?: string): Listed[] =>
      over(
        isMesh ? seriesOf(application) : targetsOf(application),
        (series) => {
          const totals = series.runningTotals(columns);
          return isMesh
            ? totals
            : series.runningTotals(existsWith).map((all, at) => (all > 0 ? totals[at] : undefined));
        },
        le,
      );
    const gauge = (column: number): Listed[] =>
      over(isMesh ? seriesOf(application) : services, (series) =>
        series.samples(0, Infinity).map((sample) => sample[column]),
      );
    const latency = latencyFamily(prefix).name;
    const buckets = LATENCY_BUCKETS.map(({ column }) => column);
    return [
      ...exposed.map(
        (metric): Source => [
          familyOf(prefix, metric).name,
          () => (isGauge(metric) ? gauge(COLUMN[metric]) : counter([COLUMN[metric]])),
        ],
      ),
      [
        `${latency}_bucket`,
        () => LATENCY_BUCKETS.flatMap(({ le }, at) => counter(buckets.slice(0, at + 1), buckets, le)),
      ],
      [`${latency}_count`, () => counter(buckets)],
    ];
  });
}

function loadGeneratorLabels(namespace: string): Record<string, string> {
  return { job: CONTROL, instance: `${CONTROL}:${ADMIN_PORT}`, namespace };
}

function podLabels(namespace: string, service: string, zone: Zone, pod: string): Record<string, string> {
  return { job: POD_JOB, instance: `${pod}:${ADMIN_PORT}`, namespace, service, zone, pod };
}

/** A pod that is on no node has no address, so it is no target. */
export function targetsAt(namespace: string, { workloads }: Scrape): { labels: Record<string, string>; up: boolean }[] {
  const pods = workloads.flatMap(({ service, zone, pods }) =>
    pods
      .filter(({ status }) => status !== 'Pending')
      .map(({ name, status }) => ({ labels: podLabels(namespace, service, zone, name), up: status === 'Running' })),
  );
  return [{ labels: loadGeneratorLabels(namespace), up: true }, ...pods];
}

function gathered(found: readonly Found[]): Listed[] {
  const series = new Map<unknown, { labels: Labels; values: number[] }>();
  for (const { key, labels, at, value } of found)
    obtain(series, key, () => ({ labels: labelsFrom(labels), values: [] })).values[at] = value;
  return [...series.values()].map(({ labels, values }) => ({ labels, values: () => values }));
}

function upSource({ namespace }: Scraped, scrapes: readonly Scrape[]): Source {
  let series: Listed[] | undefined;
  const found = (scrape: Scrape, at: number): Found[] =>
    targetsAt(namespace, scrape).map(({ labels, up }) => ({ key: labels.instance, labels, at, value: Number(up) }));
  return ['up', () => (series ??= gathered(scrapes.flatMap(found)))];
}

function alertSource({ firings }: Scraped, scrapes: readonly Scrape[]): Source {
  let series: Listed[] | undefined;
  const found = ({ labels: own, fromMs, toMs = Infinity }: Scraped['firings'][number]): Found[] => {
    const labels = { ...own, alertstate: 'firing' };
    const key = JSON.stringify(labels);
    return scrapes.flatMap(({ atMs }, at) => (atMs >= fromMs && atMs < toMs ? { key, labels, at, value: 1 } : []));
  };
  return ['ALERTS', () => (series ??= gathered(firings.flatMap(found)))];
}
