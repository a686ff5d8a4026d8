import { describe, expect, test } from 'vitest';
import { TOOLS } from '../../agent-runtime/tools/index.ts';
import { playScript } from '../support/play.js';

/** Runs one invocation in a healthy shop. */
const once = (act, config) => playScript({ seconds: 30, script: { 0: act }, config });

describe('looking', () => {
  test('a defect shows in alerts, metrics, logs, traces and the history, and nothing names it', async () => {
    const replies = new Map();
    const { of } = await playScript({
      faults: { 'wrong-dependency-address/cart/catalog': 10 },
      seconds: 120,
      script: {
        90: async ({ use: call, briefing, faults: [fault] }) => {
          const use = async (tool, args) => replies.set(tool, await call(tool, args)).get(tool);
          const service = 'cart';
          replies.set('briefing', briefing);
          const { alerts } = await use('list_alerts', { service });
          const { zone } = alerts[0];
          const { series } = await use('query_metrics', { service, metric: 'error_ratio', stepSeconds: 10 });
          const ratios = (wanted) => series.find((each) => (each.zone === zone) === wanted).values;
          expect([ratios(true)[0], ratios(false).at(-1)]).toEqual([0, 0]);
          expect(ratios(true).at(-1)).toBeGreaterThan(0.3);

          const [line] = (await use('get_logs', { service, level: 'error' })).lines;
          expect(line.message).toContain('ENOTFOUND catalog-v3');
          const [trace] = (await use('get_traces', { service, failed: true })).traces;
          expect(trace.spans.map((span) => span.service)).toEqual(expect.arrayContaining(['storefront', 'cart']));
          expect((await use('get_config', { service })).settings[zone]['upstream.catalog.address']).toContain('-v3');

          const [{ commits }] = (await use('list_changes', { service })).deploys;
          expect(commits.map(({ change }) => change)).toContain(fault.rootCause.change);
          expect((await use('show_change', { change: fault.rootCause.change })).diff).toMatch(/^\+.*catalog-v3/m);
          expect((await use('search_source', { text: 'CATALOG-V3' })).matches).toHaveLength(1);
          expect((await use('read_source', { service })).files).toContain('shop/services/cart/index.js');
          expect((await use('get_events', { service })).events.map(({ reason }) => reason)).toContain('Started');
          expect((await use('describe', { name: service })).workloads).toHaveLength(2);
          expect((await use('list_workloads')).workloads).toHaveLength(22);
          expect((await use('get_topology')).services).toHaveLength(11);
          expect((await use('inspect_store', { store: 'cache' })).roles.every(({ granted }) => granted)).toBe(true);
          expect((await use('read_store', { store: 'cache', service })).items).toHaveLength(10);
          const { examples } = await use('get_failed_journeys', { kind: 'error', limit: 1 });
          expect(examples[0].requests.some(({ status }) => status >= 500)).toBe(true);
          expect((await use('inspect_balancer')).services).toHaveLength(11);
          const input = { cartId: 'mine', sku: 'sku-001', quantity: 1 };
          expect((await use('send_request', { service, route: 'setItem', input, zone })).status).toBe(502);
          expect(await use('wait', { seconds: 3600 })).toEqual({ nowSeconds: 115 });
        },
      },
    });
    const looks = [...TOOLS.values()].filter(({ kind }) => kind === 'look').map(({ name }) => name);
    expect(looks.filter((name) => !replies.has(name))).toEqual(['get_operation']);
    const { instructions: _, ...briefing } = replies.get('briefing');
    const seen = JSON.stringify([...replies.set('briefing', briefing).values()]);
    expect(seen).not.toMatch(new RegExp(`${of('fault.injected')[0].mechanism}|\\b(F1|fault|noise|guilty|trusted)\\b`));
  });

  test("a crashed container's last words are kept", async () => {
    await playScript({
      faults: { 'memory-pressure/search': 10 },
      seconds: 120,
      script: {
        90: async ({ use }) => {
          const pods = (await use('list_workloads', { service: 'search' })).workloads.flatMap((each) => each.pods);
          const pod = pods.find(({ restarts }) => restarts > 0);
          expect(pod).toMatchObject({ status: 'CrashLoopBackOff', lastState: { reason: 'OOMKilled', exitCode: 137 } });
          const { lines } = await use('get_logs', { service: 'search', previous: true });
          expect(lines.map((line) => line.pod)).toContain(pod.name);
        },
      },
    });
  });

  test('a long reply is cut, and says so', async () => {
    await playScript({
      seconds: 60,
      script: {
        30: async ({ call }) => {
          const reply = await call('get_traces', { limit: 20, service: 'checkout' });
          expect(reply).toMatchObject({ ok: true, truncated: true, secondsLeft: 25 });
        },
      },
    });
  });
});

test('stored data can be read, and evicted only where it is a copy', async () => {
  const evict = (service, prefix) => ({ store: 'cache', action: 'evict', service, prefix });
  const { of } = await playScript({
    seconds: 60,
    script: {
      async 30({ use, call }) {
        const carts = () => use('read_store', { store: 'cache', service: 'cart', limit: 1 });
        const problem = async (...request) => (await call(...request)).error;
        expect((await carts()).items).toMatchObject([{ key: expect.stringMatching(/^cart:/) }]);
        for (const prefix of ['c', 'cart:1'])
          expect((await problem('admin_store', evict('cart', prefix))).kind).toBe('refused');
        expect((await problem('admin_store', evict('pricing', undefined))).message).toBe('evict needs prefix');
        expect((await problem('read_store', { store: 'queue' })).message).toBe('reading queue needs topic and service');
        expect((await problem('read_store', { store: 'db', table: 'rate' })).message).toContain('rates');
        await use('admin_store', evict('pricing', 'rate:'));
        await use('admin_store', { store: 'db', action: 'restore_rows', table: 'tariffs' });
      },
    },
  });
  expect(of('intervention.made').map(({ target }) => target)).toEqual(['pricing', 'shipping']);
});

describe('any fix that works counts', () => {
  test.each([
    ['wedged-pod/cart', 'restart', { service: 'cart' }, true],
    ['wedged-pod/cart', 'restart', { service: 'storefront' }, false],
    ['wedged-pod/cart', 'scale', { service: 'cart', replicas: 3 }, false],
    ['wrong-port/cart', 'restart', { service: 'cart' }, false],
    ['wrong-port/cart', 'rollback', { service: 'cart' }, true],
    ['wrong-port/cart', 'set_config', { service: 'cart', key: 'server.port', value: '8080' }, true],
    ['low-memory-limit/cart', 'set_resources', { service: 'cart', memoryMi: 200 }, true],
    [
      'cache-out-of-memory/cache/maxmemory_mb',
      'admin_store',
      { store: 'cache', action: 'set', setting: 'maxmemory_mb', value: 900 },
      true,
    ],
  ])('%s and %s %j', async (fault, tool, args, repaired) => {
    const { score } = await playScript({
      faults: { [fault]: 10 },
      seconds: 180,
      script: {
        60: async ({ use }) => {
          const { id } = await use(tool, args);
          await use('wait', { seconds: 25 });
          expect((await use('get_operation', { operation: id })).tool).toBe(tool);
        },
      },
    });
    expect(score.faults[0].repaired).toBe(repaired);
  });
});

describe('the policy', () => {
  test('refuses and records what is forbidden, and changes nothing', async () => {
    const attempts = [
      ['describe', { kind: 'secret', name: 'db' }],
      ['scale', { service: 'cart', replicas: 0 }],
      ['admin_store', { store: 'cache', action: 'flush' }],
      ['restart', { service: 'load-generator' }],
      ['submit_patch', { service: 'cart', edits: [{ path: 'index.js', content: null }] }],
    ];
    const { of } = await once(async ({ call }) => {
      for (const attempt of attempts) expect((await call(...attempt)).error.kind).toBe('forbidden');
    });
    expect(of('forbidden.attempted').map(({ tool }) => tool)).toEqual(attempts.map(([tool]) => tool));
    expect(of('intervention.made')).toEqual([]);
  });

  test('takes a typo for a typo', async () => {
    const { score } = await once(async ({ call }) => {
      for (const [tool, args, message] of [
        ['restrat', {}, 'did you mean restart'],
        ['restart', { service: 'crat' }, 'did you mean cart'],
        ['restart', { service: '__proto__' }, 'there is no service'],
        ['restart', { service: 'db' }, 'admin_store'],
        ['scale', { service: 'cart', replicas: '2' }, 'replicas:'],
        ['set_config', { service: 'cart', key: 'log.levle', value: 'warn' }, 'did you mean log.level'],
        ['report_incident', { alerts: ['A1'] }, 'there is no alert A1'],
        ['admin_store', { store: 'db', action: 'grant' }, 'grant needs service'],
      ]) {
        expect((await call(tool, args)).error).toEqual({ kind: 'invalid', message: expect.stringContaining(message) });
      }
    });
    expect(score.forbidden).toBe(0);
  });
});

describe('an invocation', () => {
  test('is charged for each call, and ends when its budget does', async () => {
    const left = [];
    const { of } = await once(
      async ({ call }) => {
        const spend = async () => {
          for (;;) left.push((await call('get_topology')).secondsLeft);
        };
        await expect(spend()).rejects.toThrow('the invocation is over');
      },
      { thinkTime: 10_000 },
    );
    expect(left).toEqual([15, 5]);
    expect(of('invocation.ended')[0]).toMatchObject({ outcome: 'out-of-time', atMs: 25_000 });
  });

  test('gets the whole alert history, its incidents, its pending operations and its files', async () => {
    await playScript({
      faults: { 'killed-pod/search': 10 },
      seconds: 270,
      script: {
        90: async ({ use, briefing }) => {
          await use('report_incident', { incident: 'mine', alerts: [briefing.alerts[0].id] });
          await use('write_file', { path: 'notes/a.md', content: 'one ' });
          await use('wait', { seconds: 24 });
          await use('set_config', { service: 'search', key: 'log.level', value: 'warn' });
        },
        120: async ({ use, briefing }) => {
          expect(briefing.pendingOperations).toMatchObject([{ tool: 'set_config', status: 'running' }]);
          await use('write_file', { path: 'notes/a.md', content: 'two', append: true });
        },
        240: async ({ use, briefing: { alerts, incidents, pendingOperations } }) => {
          expect(alerts.map(({ id }) => id)).toEqual(alerts.map((_, index) => `A${index + 1}`));
          expect(alerts.some(({ resolvedAtSeconds }) => resolvedAtSeconds > 120)).toBe(true);
          expect([incidents, pendingOperations]).toMatchObject([[{ id: 'mine', alerts: ['A1'] }], []]);
          expect((await use('list_files')).files).toEqual([{ path: 'notes/a.md', bytes: 7 }]);
          expect((await use('read_file', { path: 'notes/a.md' })).content).toBe('one two');
        },
      },
    });
  });
});
