import { expect, test } from 'vitest';
import { seriesOf, ZONES } from '../../venues/application.ts';
import { Exposition } from '../../venues/kubernetes/pods/exposition.ts';
import { scrapedStorage } from '../../venues/prometheus/storage.ts';
import { Budget } from '../../venues/query/budget.ts';
import { parseSelector } from '../../venues/query/promql/parse.ts';
import { COLUMN } from '../../venues/telemetry/metric-names.ts';
import { MetricStore, RETENTION_MS, ROW_LENGTH, SAMPLE_MS } from '../../venues/telemetry/metrics.ts';
import { Scrapes } from '../../venues/telemetry/scrapes.ts';

const application = { services: [{ name: 'cart' }], entry: 'cart', journeys: [{ name: 'browse' }] };

/** Takes some samples. Before each, `write` gets cart's series in zone A and the sample's number, and may give its pods. */
function scraped(count, write, firings = []) {
  const metrics = new MetricStore(seriesOf(application));
  const scrapes = new Scrapes(metrics);
  const exposition = new Exposition('mesh', 'run="shop",');
  const zeros = (target, zone) => Array.from({ length: ROW_LENGTH }, (_, column) => [target, zone, column, 0]);
  exposition.record(seriesOf(application).flatMap((target) => ZONES.flatMap((zone) => zeros(target, zone))));
  for (let sample = 1; sample <= count; sample++) {
    const pods = write(metrics.of('cart')['zone-a'], sample) ?? [];
    const readings = metrics.take();
    metrics.merge(readings);
    exposition.record(readings);
    metrics.closeSample(sample * SAMPLE_MS);
    scrapes.record([{ status: { service: 'cart', zone: 'zone-a', pods } }]);
  }
  const storage = scrapedStorage({ application, namespace: 'shop', scrapes, firings });
  const select = (text) =>
    storage
      .select(parseSelector(text, new Budget()))
      .map(({ labels, read }) => ({ labels: Object.fromEntries(labels), ...read() }));
  return { select, exposition };
}

test('after its oldest samples have expired, the storage still has what the load generator would expose', () => {
  const count = RETENTION_MS / SAMPLE_MS + 5;
  const { select, exposition } = scraped(count, (series, sample) => {
    series.add(COLUMN.requests, sample);
    series.raise('cpu_utilization', 1 / sample);
    series.addLatency(40 * sample);
  });
  const ours = select('{__name__=~"mesh_.*"}').map(
    ({ labels: { __name__, run, target, journey, zone, le }, values }) => {
      const bucket = le ? `,le="${le}"` : '';
      const ofJourney = journey ? `,journey="${journey}"` : '';
      return `${__name__}{run="${run}",target="${target}"${ofJourney},zone="${zone}"${bucket}} ${values.at(-1)}`;
    },
  );
  expect(ours.sort()).toEqual(
    String(exposition)
      .match(/^mesh.*/gm)
      .sort(),
  );
  const [{ timesMs }] = select('mesh_requests_total');
  expect([timesMs[0], timesMs.at(-1)]).toEqual([6 * SAMPLE_MS, count * SAMPLE_MS]);
});

test("a pod's counter begins with its first count", () => {
  const { select } = scraped(3, (series, sample) => series.add(COLUMN.errors, sample > 1 ? 2 : 0));
  const counted = select('app_errors_total').filter(({ values }) => values.length > 0);
  expect(counted).toMatchObject([
    { labels: { target: 'cart', zone: 'zone-a' }, timesMs: [20_000, 30_000], values: [2, 4] },
  ]);
});

test('up follows each pod, and ALERTS each firing, and both end when those do', () => {
  const phases = ['Pending', 'ContainerCreating', 'Running'];
  const labels = { alertname: 'Slow' };
  const firings = [
    { labels, fromMs: 10_000, toMs: 20_000 },
    { labels, fromMs: 40_000, toMs: undefined },
  ];
  const { select } = scraped(
    4,
    (_, sample) => (sample < 4 ? [{ name: 'cart-1', status: phases[sample - 1] }] : []),
    firings,
  );
  expect(select('up{service="cart"}')).toMatchObject([
    { labels: { pod: 'cart-1' }, timesMs: [20_000, 30_000], values: [0, 1], staleAtMs: [40_000] },
  ]);
  expect(select('ALERTS')).toMatchObject([{ timesMs: [10_000, 40_000], staleAtMs: [20_000] }]);
});
