import { expect, test } from 'vitest';
import { loadProtocol } from '../../agent-runtime/protocols/index.ts';
import { PROTOCOL_NAMES } from '../../agent-runtime/protocols/names.ts';
import { TOOLS } from '../../agent-runtime/tools/index.ts';
import { APP_NAMES } from '../../apps/index.ts';
import { dateMs } from '../../common/date.ts';
import { DEFAULT_CONFIG } from '../../config/run-config.ts';
import { packedFault } from '../../faults/packs/pack.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { planAt } from '../../schedules/place.ts';
import { STORES } from '../../venues/application.ts';
import { playProtocols } from '../support/protocols.js';

const MARK = 'zqxmark';
/** Arguments with which a tool shows something that it otherwise does not. */
const REVEALING_ARGUMENTS = [
  'list_alerts after',
  'get_logs previous',
  'get_logs pods',
  'get_logs group',
  'list_changes path',
  'list_changes diffs',
  'read_source before',
  'inspect_balancer service',
];

/** The protocols' tools that show nothing: they record an attempt, or a request that a real cluster answers. */
const BLIND_TOOLS = /\.(change|attempt|forward|forwarded)$/;
const KUBERNETES_LISTS = [
  ...['pods', 'services', 'endpoints', 'configmaps', 'events', 'nodes', 'namespaces'].map((kind) => `/api/v1/${kind}`),
  ...['deployments', 'replicasets'].map((kind) => `/apis/apps/v1/${kind}`),
  '/apis/discovery.k8s.io/v1/endpointslices',
  '/apis/events.k8s.io/v1/events',
  '/apis/coordination.k8s.io/v1/leases',
];

/** Eight faults on as many targets, and a pack's, with a mark in every name that they go by. */
function markedRun(name) {
  const { app, catalogue, schedule } = specOf({ ...DEFAULT_CONFIG, app: name });
  const drawn = schedule.faults.map(({ catalogueId }) => catalogue.find(({ id }) => id === catalogueId));
  const faults = drawn
    .filter(({ target }, at) => target !== app.entry && drawn.findIndex((other) => other.target === target) === at)
    .slice(0, 8);
  const defect = {
    name: MARK,
    mechanism: MARK,
    service: app.entry,
    setting: 'balancer.timeoutMs',
    value: 60,
    zones: 'one',
  };
  const marked = [...faults, { ...faults[0], ...packedFault(app, MARK, defect) }].map((fault) => ({
    ...fault,
    id: `${MARK}/${fault.id}`,
    mechanism: `${MARK}-${fault.mechanism}`,
    summary: MARK,
  }));
  const planned = marked.map((fault, at) => ({
    ...planAt({ fault, lifetimeMs: 70_000 }, 1000 * (at + 1), at),
    id: `${MARK}${at}`,
  }));
  return {
    app,
    mechanisms: faults.map(({ mechanism }) => mechanism),
    run: {
      config: { app: name },
      catalogue: marked,
      schedule: { durationMs: 150_000, faults: planned, deploys: [], noise: [] },
    },
    targets: marked.map(({ target }) => target),
  };
}

/** Calls of every tool that looks, on every target. */
function looksAt(app, targets) {
  const services = targets.filter((target) => app.services.some(({ name }) => name === target));
  return [
    ...['list_alerts', 'get_topology', 'list_workloads', 'read_source', 'inspect_balancer'].map((tool) => [tool, {}]),
    ['list_alerts', { after: 0, limit: 500 }],
    ['get_events', { limit: 200 }],
    ['get_traces', { limit: 20 }],
    ...app.journeys.map(({ name }) => ['get_failed_journeys', { journey: name, limit: 10 }]),
    ['get_operation', { operation: 'op1' }],
    ['search_source', { text: 'zq' }],
    ['wait', { seconds: 1 }],
    ...app.tables.map(({ name }) => ['read_store', { store: 'db', table: name }]),
    ...app.subscriptions.map(({ topic, service }) => ['read_store', { store: 'queue', topic, service }]),
    ...STORES.flatMap((store) => [
      ['inspect_store', { store }],
      ['get_logs', { service: store }],
      ['get_logs', { service: store, group: true, pods: 'all' }],
    ]),
    ...services.flatMap((service) => [
      ['describe', { name: service }],
      ['get_config', { service }],
      ['read_store', { store: 'cache', service }],
      ['get_logs', { service, limit: 200 }],
      ['get_logs', { service, previous: true }],
      ['get_logs', { service, pods: 'replaced', limit: 200 }],
      ['get_logs', { service, pods: 'all', group: true, limit: 200 }],
      ['inspect_balancer', { service }],
      ['list_changes', { service, diffs: true }],
      ['get_traces', { service, failed: true }],
      ['query_metrics', { service, metric: 'errors' }],
      ['read_source', { service, path: 'index.js' }],
      ['send_request', { service, route: 'nothing', input: {} }],
    ]),
  ];
}

/** What every route of every protocol answers, and all that a clone holds. */
async function readOverProtocols({ get, sh }, app, targets) {
  const texts = [];
  const read = async (protocol, path, init) => {
    const { status, text, json } = await get(protocol, path, init);
    expect({ path, status }).toEqual({ path, status: 200 });
    texts.push(text);
    return json;
  };
  const now = Math.floor(dateMs() / 1000);
  const query = (text) => `query=${encodeURIComponent(text)}`;
  const routes = {
    kubernetes: [
      ...KUBERNETES_LISTS,
      '/version',
      '/api',
      '/apis',
      '/openapi/v3/apis/apps/v1',
      ...['pods', 'nodes'].map((kind) => `/apis/metrics.k8s.io/v1beta1/${kind}`),
      '/api/v1/pods?watch=1&timeoutSeconds=1',
      `/apis/apps/v1/namespaces/${app.name}/deployments/${app.entry}-zone-a/scale`,
    ],
    prometheus: [
      ...['{__name__=~".+"}', 'time() - timestamp(up)'].map((text) => `query?${query(text)}`),
      `query_range?${query('ALERTS')}&start=${now - 300}&end=${now}&step=30`,
      'series?match[]=up',
      'labels',
      'label/__name__/values',
      'label/target/values',
      'metadata',
      'rules',
      'alerts',
      'targets',
      'query_exemplars',
      'status/buildinfo',
      'status/runtimeinfo',
      'status/flags',
    ].map((path) => `/api/v1/${path}`),
    alertmanager: ['alerts', 'alerts/groups', 'silences', 'receivers', 'status'].map((path) => `/api/v2/${path}`),
    loki: [
      ...targets.map((target) => `query_range?${query(`{service="${target}"}`)}&limit=1000`),
      `query?${query('count_over_time({service=~".+"}[5m])')}`,
      'labels',
      'label/pod/values',
      'series',
      'index/stats',
      'status/buildinfo',
    ].map((path) => `/loki/api/v1/${path}`),
    tempo: [
      'search/tags',
      'v2/search/tags',
      'status/buildinfo',
      'search/tag/name/values',
      'v2/search/tag/span.error.message/values',
    ].map((path) => `/api/${path}`),
  };
  for (const [protocol, paths] of Object.entries(routes)) for (const path of paths) await read(protocol, path);

  const headers = { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' };
  for (const path of KUBERNETES_LISTS) await read('kubernetes', path, { headers });
  const pods = `/api/v1/namespaces/${app.name}/pods`;
  for (const { metadata, status } of (await read('kubernetes', pods)).items) {
    const [container] = status.containerStatuses ?? [];
    if (!targets.some((target) => metadata.name.startsWith(`${target}-`))) continue;
    if (container?.state.running) await read('kubernetes', `${pods}/${metadata.name}/log?timestamps=true`);
    if (container?.lastState?.terminated) await read('kubernetes', `${pods}/${metadata.name}/log?previous=true`);
  }
  await read('kubernetes', `/apis/apps/v1/namespaces/${app.name}/deployments/${app.entry}-zone-a/scale`, {
    method: 'PATCH',
    headers: { 'content-type': 'application/merge-patch+json' },
    body: '{"spec": {"replicas": 2}}',
  });
  const { traces } = await read('tempo', `/api/search?q=${encodeURIComponent('{status=error}')}&limit=100&spss=100`);
  for (const { traceID } of traces.slice(0, 5))
    for (const version of ['', '/v2']) await read('tempo', `/api${version}/traces/${traceID}`);
  const clone = await sh(
    'git clone -q --mirror "$MARATHON_GIT_URL" all && cd all && git show-ref && git cat-file --batch --batch-all-objects',
  );
  expect(clone).toMatchObject({ code: 0, stdout: expect.stringContaining('Change-Id') });
  return { live: texts.join('\n'), repository: clone.stdout };
}

test.each(APP_NAMES)('nothing that an agent can see of %s names a fault', async (name) => {
  const { app, run, targets, mechanisms } = markedRun(name);
  const [seen, answered] = [[], new Set()];
  const survey = async ({ briefing, call }) => {
    const ask = async (tool, args) => {
      const reply = await call(tool, args);
      if (reply.ok) for (const used of [tool, ...Object.keys(args).map((key) => `${tool} ${key}`)]) answered.add(used);
      seen.push(reply);
      return reply.result;
    };
    seen.push(briefing);
    await ask('restart', { service: app.entry });
    for (const look of looksAt(app, targets)) await ask(...look);
    const { deploys } = await ask('list_changes', { limit: 60 });
    for (const { deploy, commits } of deploys) {
      await ask('show_change', { change: deploy });
      for (const { change, files } of commits) {
        await ask('show_change', { change });
        await ask('list_changes', { path: files[0], diffs: true });
        await ask('read_source', { path: files[0], before: change });
      }
    }
  };
  let overProtocols;
  const surveyAll = async (given) => {
    await survey(given);
    overProtocols = await readOverProtocols(given, app, targets);
  };
  const { of } = await playProtocols({ ...run, script: { 60: surveyAll, 120: survey } });

  expect(of('fault.injected').filter((event) => event.catalogueId.includes(MARK))).toHaveLength(9);
  expect([...TOOLS.values()].filter(({ kind, name: tool }) => kind === 'look' && !answered.has(tool))).toEqual([]);
  expect(REVEALING_ARGUMENTS.filter((argument) => !answered.has(argument))).toEqual([]);
  expect(seen.some(({ result }) => result?.replacedPods?.some(({ linesKept }) => linesKept > 0))).toBe(true);
  const served = of('tool.called').flatMap(({ tool, status }) => (status === 'ok' ? tool : []));
  const views = (await Promise.all(PROTOCOL_NAMES.map(loadProtocol))).flatMap(({ tools }) => tools);
  const unread = views.filter(
    (view) => view.kind === 'look' && !BLIND_TOOLS.test(view.name) && !served.includes(view.name),
  );
  expect(unread.map((view) => view.name)).toEqual([]);
  // The application's own date must not show through, in a timestamp or as a number of seconds.
  expect(overProtocols.live.match(/.{0,80}(2030-01-07T|\b18940\d{5}).{0,40}/)?.[0]).toBeUndefined();
  const text = JSON.stringify([seen, overProtocols]);
  expect([MARK, 'probe-', ...mechanisms].filter((word) => text.includes(word))).toEqual([]);
});
