import { json } from 'node:stream/consumers';
import { Subject } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { appFromSpec } from '../../apps/user-app.ts';
import { readAppFile } from '../../config/app-file.ts';
import { journeyEntry, journeyOf } from '../../config/app-journeys.ts';
import { watchHealth } from '../../orchestrator/engine/health-watch.ts';
import { alertsIn, PrometheusAlerts } from '../../venues/prometheus/alerts.ts';
import { prometheusAt } from '../../venues/prometheus/client.ts';
import { notify } from '../../venues/user-app/notice.ts';
import { runSteps } from '../../venues/user-app/watchdog/journey.ts';
import { GITEA } from '../support/made-up-cluster.js';
import { serve } from '../support/serve.js';

const { spec } = readAppFile(`${GITEA}app.yaml`);

describe('a journey', () => {
  async function outcomeOf(reading) {
    const paths = [];
    let kept;
    const { address } = await serve(async (request, response) => {
      paths.push(request.url);
      if (request.method === 'POST') kept = await json(request);
      const [status, body] = request.method === 'POST' ? [201, { item: { id: 'a/b?"' } }] : reading(kept);
      response.writeHead(status).end(JSON.stringify(body));
    });
    const steps = [
      { request: `POST http://${address}/items`, json: { title: '{{unique}}' }, save: { id: 'item.id' } },
      { request: `http://${address}/items/{{id}}`, expect: { json: { title: '{{unique}}' } } },
    ];
    const journey = journeyOf(journeyEntry.parse({ name: 'one', slowafter: '1m', steps }));
    return { ...(await runSteps(journey, { locate: (url) => new URL(url) })), paths };
  }

  test('carries a saved value to the next step, where it stays one value', async () => {
    expect(await outcomeOf((kept) => [200, kept])).toEqual({ outcome: 'ok', paths: ['/items', '/items/a%2Fb%3F%22'] });
  });

  test.each([
    [[200, { title: 'other' }], 'has another value in title'],
    [[502, {}], 'answered 502'],
  ])('fails on %j', async (answer, detail) => {
    expect(await outcomeOf(() => answer)).toMatchObject({ outcome: 'failed', detail: expect.stringContaining(detail) });
  });
});

test("Prometheus's firing alerts in the namespace become the run's, by their labels", async () => {
  const firing = (labels, state = 'firing') => ({ labels: { alertname: 'Down', ...labels }, state, value: '2e+00' });
  const alerts = [
    firing({ service: 'nginx', severity: 'page' }),
    firing({ service: 'metrics', pod: 'gitea-5d4-x' }),
    firing({ instance: 'somewhere' }),
    firing({ service: 'redis' }, 'pending'),
    firing({ service: 'redis', namespace: 'production' }),
    firing({ service: 'redis', run: 'marathon-0123456789' }),
    firing({ service: 'postgres', run: 'postgres', namespace: 'gitea' }),
    firing({ alertname: 'Watchdog' }),
    firing({ alertname: 'Heartbeat', severity: 'none' }),
  ];
  const { address } = await serve((request, response) =>
    response.end(JSON.stringify(request.url === '/under/api/v1/alerts' ? { data: { alerts } } : {})),
  );
  const prometheus = prometheusAt(`http://${address}/under/`, undefined, 'gitea');
  const serviceNamed = (name) => (name.startsWith('gitea-') ? 'gitea' : undefined);
  const mapped = new PrometheusAlerts(prometheus, { application: appFromSpec(spec), serviceNamed });
  const changes = [];
  mapped.changes$.subscribe(({ state, alert }) =>
    changes.push(`${state} ${alert.id} ${alert.service} ${alert.severity}`),
  );
  mapped.see(await alertsIn(prometheus, 'gitea'));
  alerts.shift();
  mapped.see(await alertsIn(prometheus, 'gitea'));
  expect(changes).toEqual([
    'fired A1 nginx critical',
    'fired A2 gitea warning',
    'fired A3 unknown warning',
    'fired A4 postgres warning',
    'resolved A1 nginx critical',
  ]);
});

test('a run aborts when health stays low, and not for dips', async () => {
  const abortOn = (failures) => {
    const evidence$ = new Subject();
    const abort = watchHealth({ minHealth: 0.5, forMs: 120_000 })({ evidence$ });
    for (const [index, failed] of failures.entries())
      evidence$.next({ type: 'journeys.counted', fromMs: 10_000 * index, total: 10, failed, slow: 0 });
    return Promise.race([abort, Promise.resolve('goes on')]);
  };
  const dip = [...Array(8).fill(10), ...Array(8).fill(0)];
  expect(await abortOn([...dip, ...dip, ...dip])).toBe('goes on');
  expect(await abortOn(Array(11).fill(6))).toBe('goes on');
  expect(await abortOn(Array(12).fill(6))).toMatch(/fewer than 50% .* for 2m/);
});

test('the webhook is told how a run ended, and text stays text', async () => {
  const bodies = [];
  const { address } = await serve(async (request, response) => {
    bodies.push(await json(request));
    response.end();
  });
  const restoration = { restored: ['Service nginx'], edits: [], failures: [] };
  const safety = { webhook: `http://${address}/hook` };
  await notify({ ...spec, safety }, { outcome: 'aborted', reason: '<!channel>', restoration }, (problem) =>
    expect.fail(problem),
  );
  const text = 'The marathon on gitea in gitea: aborted, &lt;!channel&gt;\nPut back: Service nginx';
  expect(bodies).toEqual([
    { text, app: 'gitea', namespace: 'gitea', outcome: 'aborted', reason: '<!channel>', restoration },
  ]);
});
