import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadApp } from '../../apps/index.ts';
import { releasesOf } from '../../changes/pipeline.ts';
import { WallClock } from '../../common/wall-clock.ts';
import { clusterOf } from '../../config/cluster-options.ts';
import { withTraffic } from '../../venues/application.ts';
import { kubernetesVenue } from '../../venues/kubernetes/venue.ts';
import { CONTEXT, kubectl, objects, restartApiServer } from '../support/local-cluster.js';
import { skipsTurn, thinned } from '../support/sample.js';
import { venueContract } from '../support/venue-contract.js';
import { driverOf } from '../support/venue-driver.js';

// At this traffic the cluster and the harness fit into two slow cores.
const app = withTraffic(loadApp('shop'), 0.3);
const releases = releasesOf(app);
const failures = [];
const clock = new WallClock((error) => failures.push(error));
const venue = kubernetesVenue(
  { application: app, releases, clock, seed: 1 },
  { ...clusterOf({ context: CONTEXT }), allowNodeFaults: true },
);
const shop = { venue, clock, releases, app };
const { eventually, workload } = driverOf(shop);
const own = (kinds) => objects(kinds, '--namespace', venue.namespace);

beforeAll(async () => {
  await venue.prepare();
  clock.zeroDateMs += clock.now();
  await venue.start();
});

afterAll(async () => {
  clock.stop();
  await venue.stop();
});

venueContract(
  (body) => body(shop),
  (cases) => thinned(cases, 3),
);

test('pods run as non-root, with no token, and their source is in a ConfigMap named by its content', async () => {
  for (const { metadata, spec } of await own('pods')) {
    expect(spec).toMatchObject({ automountServiceAccountToken: false, securityContext: { runAsNonRoot: true } });
    expect(spec.nodeSelector).toMatchObject({ 'kubernetes.io/os': 'linux' });
    expect(metadata.annotations).toMatchObject({ 'karpenter.sh/do-not-disrupt': 'true' });
    expect(JSON.stringify(spec.volumes ?? [])).not.toContain('serviceAccountToken');
  }
  const sources = (await own('configmaps')).filter(({ metadata }) =>
    /^search-zone-a-[0-9a-f]{10}$/.test(metadata.name),
  );
  expect(sources.map(({ data }) => JSON.parse(data['release.json']).source)).toEqual([releases.get('search').source]);
});

test("a service exposes Prometheus's format", async () => {
  const [{ name }] = (await workload('storefront')).pods;
  const text = await kubectl('get', '--raw', `/api/v1/namespaces/${venue.namespace}/pods/${name}:9090/proxy/metrics`);
  expect(text).toMatch(/^app_requests_total\{target="catalog",zone="zone-a"\} [1-9]/m);
  expect(text).toMatch(/^app_request_duration_seconds_bucket\{target="catalog",zone="zone-a",le="\+Inf"\} [1-9]/m);
});

test("a probe's control is spared the target's fault", async () => {
  const id = await venue.disruptions.start({ kind: 'delay', delayMs: 900, service: 'cart', zone: 'zone-a' });
  await eventually(async () =>
    expect(await venue.traffic.probe({ target: 'cart', journey: 'fill-cart', zone: 'zone-a', key: 1 })).toMatchObject({
      outcome: 'slow',
      timing: { control: { outcome: 'ok' } },
    }),
  );
  await venue.disruptions.stop(id);
});

test('a disruption leaves no mark on any object', async () => {
  const marks = async () =>
    (await own('pods,deployments,services,configmaps'))
      .filter(({ metadata }) => metadata.name.startsWith('search') || metadata.name === 'load-generator')
      .map(({ metadata: { name, labels, annotations }, spec }) => ({ name, labels, annotations, spec }));
  const before = await marks();
  for (const disruption of [{ kind: 'freeze' }, { kind: 'delay', delayMs: 900 }, { kind: 'clock', offsetMs: 9000 }]) {
    const id = await venue.disruptions.start({ ...disruption, service: 'search', zone: 'zone-a' });
    expect(await marks()).toEqual(before);
    await venue.disruptions.stop(id);
  }
});

test.skipIf(skipsTurn(3, 3))(
  'after a restart of the API server no sample is missing, and rollouts are followed',
  async () => {
    const starts = [];
    const watching = venue.traffic.journeys$.subscribe(({ fromMs }) => starts.push(fromMs));
    await eventually(() => expect(starts).not.toEqual([]));
    const [{ name }] = (await workload('search')).pods;
    await Promise.all([restartApiServer(), clock.sleep(500).then(() => venue.workloads.restart('search', 'zone-a'))]);
    const backMs = clock.now();
    await eventually(async () => {
      expect((await workload('search')).pods).toMatchObject([{ ready: true, name: expect.not.stringMatching(name) }]);
      expect(starts.at(-1)).toBeGreaterThan(backMs);
    });
    expect(starts).toEqual(starts.map((_, index) => starts[0] + 10_000 * index));
    watching.unsubscribe();
  },
);

test('the run fails when a store goes, and nothing has failed it before', async () => {
  expect(failures).toEqual([]);
  await kubectl('delete', 'pod', 'queue', '--namespace', venue.namespace);
  await eventually(() =>
    expect(failures.map(String)).toContain(
      "Error: the pod queue has ended (it was deleted), and the run's state with it",
    ),
  );
});
