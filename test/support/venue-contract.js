import { expect, test } from 'vitest';
import { Random } from '../../common/random.ts';
import { ZONES } from '../../venues/application.ts';
import { storeContract } from './store-contract.js';
import { driverOf } from './venue-driver.js';

const CART = ['cart', 'get', { cartId: 'contract' }];
const PRODUCT = ['catalog', 'get', { sku: 'sku-001' }];
const ADD_TO_CART = ['cart', 'setItem', { cartId: 'contract', sku: 'sku-001', quantity: 1 }];
const OK = { status: 200 };
const failing = (text) => ({ status: 500, body: expect.stringContaining(text) });

/**
 * What every venue must do. `withShop` runs its argument against the running shop, as `{ venue, clock, releases, app }`.
 * Each test leaves the shop healthy, so that a venue which is slow to start can serve them all. `choose` may thin the slowest table.
 */
export function venueContract(withShop, choose = (cases) => cases) {
  const inShop = (body) => withShop((shop) => body(driverOf(shop)));

  test('every service runs in both zones, and every journey is answered rightly', () =>
    inShop(async ({ venue, app }) => {
      const workloads = await venue.workloads.list();
      expect(workloads.filter(({ pods }) => pods.length === 1 && pods[0].ready)).toHaveLength(2 * app.services.length);
      for (const [index, { name }] of app.journeys.entries()) {
        const { outcome, detail } = await venue.traffic.probe({
          target: 'storefront',
          journey: name,
          zone: ZONES[index % 2],
          key: index,
        });
        expect(outcome === 'failed' ? detail : 'right').toBe('right');
      }
    }));

  test('a request leaves a metric, a log line and a trace', () =>
    inShop(async ({ venue, clock, send, eventually }) => {
      const answer = await send('cart', 'setItem', { cartId: 'contract', sku: 'sku-none', quantity: 1 }, 'zone-b');
      expect(answer.status).toBe(404);
      await eventually(async () => {
        const line = (await venue.telemetry.logs('catalog', { zone: 'zone-b' })).find(({ message }) =>
          message.includes('sku-none'),
        );
        const trace = (await venue.telemetry.traces()).find(({ id }) => id === line.traceId);
        expect(trace.spans.slice(0, 2)).toMatchObject([
          { parent: -1, target: 'cart', zone: 'zone-b', status: 404 },
          { parent: 0, target: 'catalog', zone: 'zone-b', status: 404 },
        ]);
        expect(
          venue.telemetry.metrics.read('catalog', 'zone-b', { count: 'not_found' }, clock.now(), 60_000),
        ).toBeGreaterThan(0);
      });
    }));

  test('a deploy rolls the zone that changed, and a restart replaces pods', () =>
    inShop(async ({ venue, workload, deploy, answers, succeeds }) => {
      const pods = () =>
        Promise.all(ZONES.map(async (zone) => (await workload('cart', zone)).pods.map(({ name }) => name).join()));
      const before = await pods();
      await succeeds('cart', deploy('cart', { settings: { 'cart.maxQuantity': 0 } }));
      await answers(ADD_TO_CART, { status: 400 });
      const after = await pods();
      expect([after[0] === before[0], after[1] === before[1]]).toEqual([false, true]);
      await succeeds('cart', deploy('cart'));
      await succeeds('cart', venue.workloads.restart('cart', 'zone-b'));
      expect((await pods())[1]).not.toBe(before[1]);
      await succeeds('cart', venue.workloads.scale('cart', 2));
      expect((await workload('cart')).pods.map(({ ready }) => ready)).toEqual([true, true]);
      await venue.workloads.scale('cart', 1);
    }));

  const brokenDeploys = [
    ['a missing image', { image: 'runtime:0.0.0' }, { status: expect.stringMatching(/ImagePull/) }],
    ['a wrong readiness path', { 'readiness.path': '/nowhere' }, { status: 'Running' }],
    ['too little memory', { 'resources.memoryMi': 16 }, { lastTermination: { reason: 'OOMKilled', exitCode: 137 } }],
  ];
  test.each(choose(brokenDeploys))("%s takes a zone's pods down, and a shift avoids them", (_, settings, pod) =>
    inShop(async ({ venue, clock, deploy, workload, answers, eventually, succeeds }) => {
      expect(await deploy('cart', { settings })).toBe(false);
      await eventually(async () => expect((await workload('cart')).pods).toMatchObject([{ ready: false, ...pod }]));
      await answers(CART, { status: 503 });
      await venue.traffic.shift({ service: 'cart', awayFrom: 'zone-a', untilMs: clock.now() + 600_000 });
      await answers(CART, OK);
      await venue.traffic.shift({ service: 'cart', awayFrom: 'zone-a', untilMs: 0 });
      expect(await venue.traffic.shifts()).toEqual([]);
      await succeeds('cart', deploy('cart'));
    }),
  );

  test('pods that fit no node stay Pending until one does', () =>
    inShop(async ({ venue, workload, answers, eventually }) => {
      const id = await venue.disruptions.start({ kind: 'nodes', service: 'cart', zone: 'zone-a' });
      await eventually(async () => {
        expect((await workload('cart')).pods).toMatchObject([{ status: 'Pending', ready: false }]);
        expect(await venue.telemetry.events()).toContainEqual(
          expect.objectContaining({ reason: 'FailedScheduling', service: 'cart' }),
        );
      });
      await answers(CART, { status: 503 });
      await venue.disruptions.stop(id);
      await answers(CART, OK);
    }));

  test('a container that is killed comes back, and its last log can be read', () =>
    inShop(async ({ venue, workload, eventually }) => {
      await venue.disruptions.stop(
        await venue.disruptions.start({ kind: 'kill', service: 'pricing', zone: 'zone-a', everyMs: 3_600_000 }),
      );
      const back = { ready: true, restarts: 1, lastTermination: { reason: 'Error', exitCode: 137 } };
      await eventually(async () => expect((await workload('pricing')).pods).toMatchObject([back]));
      const lines = await venue.telemetry.logs('pricing', { zone: 'zone-a', previous: true });
      expect(lines).toContainEqual(expect.objectContaining({ level: 'info', message: 'listening on port 8080' }));
    }));

  test("a replaced pod's log is kept, with that of its crashed container", () =>
    inShop(async ({ venue, send, workload, eventually, succeeds }) => {
      const [{ name, revision, restarts }] = (await workload('catalog')).pods;
      const logs = (sku) => eventually(async () => expect((await send('catalog', 'get', { sku })).status).toBe(404));
      await logs('before-the-crash');
      await venue.disruptions.stop(
        await venue.disruptions.start({ kind: 'kill', service: 'catalog', zone: 'zone-a', everyMs: 3_600_000 }),
      );
      await eventually(async () =>
        expect((await workload('catalog')).pods).toMatchObject([{ ready: true, restarts: restarts + 1 }]),
      );
      await logs('after-the-crash');
      await succeeds('catalog', venue.workloads.restart('catalog', 'zone-a'));
      const marks = (lines) => lines.flatMap(({ message }) => /\w+-the-crash/.exec(message) ?? []);
      await eventually(async () => {
        const replaced = (await venue.telemetry.replacedPods('catalog', 'zone-a')).at(-1);
        expect(replaced).toMatchObject({ name, revision, zone: 'zone-a' });
        expect(marks(replaced.lines)).toEqual(['before-the-crash', 'after-the-crash']);
      });
      expect(marks(await venue.telemetry.logs('catalog'))).toEqual([]);
      expect((await venue.telemetry.replacedPods('catalog', 'zone-b')).map((pod) => pod.name)).not.toContain(name);
    }));

  test('the balancer shows draining, routes and revocations while they last, and nothing of the network', () =>
    inShop(async ({ venue, clock, balancing, eventually }) => {
      const zones = ZONES.map((zone) => ({
        zone,
        routes: [{ service: 'shipping', zone, share: 1 }],
        backends: [{ state: 'healthy' }],
      }));
      await eventually(async () => expect(await balancing('shipping')).toMatchObject({ zones }));
      const before = await balancing('shipping');
      const [{ certificate }] = before.zones[0].backends;
      const start = (disruption) => venue.disruptions.start({ service: 'shipping', zone: 'zone-a', ...disruption });
      const ids = [await start({ kind: 'delay', delayMs: 5 }), await start({ kind: 'clock', offsetMs: 5 })];
      expect(await balancing('shipping')).toEqual(before);

      ids.push(await start({ kind: 'drain' }), await start({ kind: 'revocation', certificate }));
      ids.push(await start({ kind: 'misroute', zone: 'zone-b', to: 'search', share: 0.25 }));
      const split = [
        { service: 'shipping', zone: 'zone-b', share: 0.75 },
        { service: 'search', zone: 'zone-b', share: 0.25 },
      ];
      const during = await balancing('shipping');
      expect(during.zones).toMatchObject([
        { ...zones[0], backends: [{ state: 'draining' }] },
        { ...zones[1], routes: split },
      ]);
      expect(during.certificates.filter(({ revokedIn }) => revokedIn.length > 0)).toMatchObject([
        { name: certificate, revokedIn: ['zone-a'], inUse: true },
      ]);
      await venue.traffic.shift({ service: 'shipping', awayFrom: 'zone-a', untilMs: clock.now() + 600_000 });
      expect((await balancing('shipping')).zones[0].routes).toEqual(split);

      await venue.traffic.shift({ service: 'shipping', awayFrom: 'zone-a', untilMs: 0 });
      for (const id of ids) await venue.disruptions.stop(id);
      expect(await balancing('shipping')).toEqual(before);
    }));

  test("the balancer shows each pod's own limits and certificate, whose expiry the world's date judges", () =>
    inShop(async ({ venue, deploy, balancing, answers, eventually, succeeds }) => {
      const backends = async () => (await balancing('cart')).zones[0].backends;
      await eventually(async () => expect(await backends()).toMatchObject([{ state: 'healthy' }]));
      const [old] = await backends();
      const settings = { 'tls.certificate': 'cart-2029-12', 'balancer.maxBodyBytes': 4321, 'balancer.timeoutMs': 8765 };
      const fresh = { certificate: 'cart-2029-12', maxBodyBytes: 4321, timeoutMs: 8765 };
      const rollout = deploy('cart', { settings });
      await eventually(
        async () => expect(await backends()).toMatchObject([old, { ...fresh, state: 'unhealthy' }]),
        100,
      );
      await eventually(async () => expect(await backends()).toContainEqual({ ...old, state: 'draining' }), 100);
      await succeeds('cart', rollout);
      await eventually(async () => expect(await backends()).toMatchObject([{ ...fresh, state: 'healthy' }]));
      await answers(CART, { status: 503, body: 'certificate has expired' });
      const { certificates } = await balancing('cart');
      expect(new Date(venue.startDateMs()).toISOString()).toBe('2030-01-07T09:00:00.000Z');
      expect(certificates.filter(({ inUse }) => inUse)).toContainEqual({
        name: 'cart-2029-12',
        host: 'cart',
        issuer: 'internal-ca-g1',
        expiresMs: Date.UTC(2030, 0),
        revokedIn: [],
        inUse: true,
      });
      await succeeds('cart', deploy('cart'));
      await answers(CART, OK);
    }));

  test('a disruption fires an alert, and fails the probe of its target alone', () =>
    inShop(async ({ venue, answers, eventually }) => {
      const alerts = [];
      const watching = venue.telemetry.alerts$.subscribe(({ state, alert }) =>
        alerts.push(`${state} ${alert.service} ${alert.zone}`),
      );
      const id = await venue.disruptions.start({ kind: 'dns', service: 'cart', zone: 'zone-a' });
      await answers(CART, failing('EAI_AGAIN'));
      const failsFor = async (target, zone) => {
        const { outcome } = await venue.traffic.probe({ target, journey: 'fill-cart', zone, key: 1 });
        return outcome === 'failed';
      };
      expect([
        await failsFor('cart', 'zone-a'),
        await failsFor('cart', 'zone-b'),
        await failsFor('storefront', 'zone-a'),
      ]).toEqual([true, false, false]);
      await eventually(() => expect(alerts).toContain('fired cart zone-a'));
      await venue.disruptions.stop(id);
      await venue.disruptions.stop(id);
      await answers(CART, OK);
      watching.unsubscribe();
    }));

  test('a disruption that comes from the nodes strikes new pods too, and one in the pods does not', () =>
    inShop(async ({ venue, answers, succeeds, send, eventually }) => {
      for (const fromNodes of [true, false]) {
        const id = await venue.disruptions.start({ kind: 'dns', service: 'cart', zone: 'zone-a', fromNodes });
        await succeeds('cart', venue.workloads.restart('cart', 'zone-a'));
        await eventually(async () => expect(await send(...CART)).toMatchObject(fromNodes ? failing('EAI_AGAIN') : OK));
        await venue.disruptions.stop(id);
        await answers(CART, OK);
      }
    }));

  test.each([
    [
      'db',
      { action: 'revoke', service: 'catalog' },
      { action: 'grant', service: 'catalog' },
      PRODUCT,
      'permission denied for table products',
    ],
    [
      'db',
      { action: 'expire_credential', service: 'catalog' },
      { action: 'renew_credential', service: 'catalog' },
      PRODUCT,
      'password authentication failed',
    ],
    ['cache', { action: 'revoke', service: 'cart' }, { action: 'grant', service: 'cart' }, CART, 'NOPERM'],
    [
      'cache',
      { action: 'expire_credential', service: 'cart' },
      { action: 'renew_credential', service: 'cart' },
      CART,
      'WRONGPASS',
    ],
    [
      'cache',
      { action: 'set', setting: 'maxmemory_mb', value: 32 },
      { action: 'set', setting: 'maxmemory_mb', value: 128 },
      ADD_TO_CART,
      'OOM command not allowed',
    ],
    [
      'db',
      {
        action: 'open_session',
        session: {
          id: 4321,
          client: 'migrate',
          statement: 'ALTER TABLE products ADD COLUMN note text',
          locksTable: 'products',
        },
      },
      { action: 'terminate_session', session: 4321 },
      PRODUCT,
      'statement timeout',
    ],
  ])('on %s, %j reaches its clients, shows on inspection and can be undone', (store, harm, cure, request, message) =>
    inShop(async ({ venue, answers }) => {
      const stateOf = async () => {
        const { settings, roles, sessions } = await venue.stores.inspect(store);
        return { settings, roles, sessions: sessions.map(({ id }) => id) };
      };
      const before = await stateOf();
      await venue.stores.apply(store, harm);
      await answers(request, failing(message));
      expect(await stateOf()).not.toEqual(before);
      await venue.stores.apply(store, cure);
      await answers(request, OK);
      expect(await stateOf()).toEqual(before);
    }),
  );

  test.each([
    [{ kind: 'drain' }, { status: 503, body: expect.stringContaining('draining') }],
    [
      { kind: 'misroute', to: 'search', share: 1 },
      { status: 404, body: 'Cannot POST /get' },
    ],
    [
      { kind: 'revocation', certificate: 'cart-2030-06' },
      { status: 503, body: expect.stringContaining('revoked') },
    ],
  ])('%j turns requests away from a healthy service, in one zone', (disruption, refusal) =>
    inShop(async ({ venue, answers, send }) => {
      const id = await venue.disruptions.start({ ...disruption, service: 'cart', zone: 'zone-a' });
      await answers(CART, refusal);
      expect(await send(...CART, 'zone-b')).toMatchObject(OK);
      await venue.disruptions.stop(id);
      await answers(CART, OK);
    }),
  );

  test("a probe sees the users' tables and cache only when it is told to", () =>
    inShop(async ({ venue, answers, eventually }) => {
      const key = 99;
      // Each of the two journeys begins by drawing this id.
      const id = new Random(key).hex(12);
      await answers(
        ['auth', 'register', { email: `new-${id}@example.com`, password: 'not the same', name: 'Ada' }],
        OK,
      );
      await answers(['cart', 'setItem', { cartId: `cart-${id}`, sku: 'sku-008', quantity: 1 }], OK);
      for (const [target, journey] of [
        ['auth', 'sign-up'],
        ['cart', 'fill-cart'],
      ]) {
        const fails = async (usersDataFor) =>
          (await venue.traffic.probe({ target, journey, key, usersDataFor })).outcome === 'failed';
        await eventually(async () => expect([await fails(undefined), await fails(target)]).toEqual([false, true]));
      }
    }));

  storeContract(inShop);
}
