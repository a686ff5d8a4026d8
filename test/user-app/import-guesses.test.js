import { describe, expect, test } from 'vitest';
import { routesIn } from '../../venues/user-app/guess/routes.ts';
import { configMap, imported, object, workload } from '../support/manifests.js';

const api = workload('api', { ports: [{ port: 8080 }] });
const mounting = (source, mount) => ({
  volumeMounts: [{ name: 'files', mountPath: '/etc/app', ...mount }],
  pod: { volumes: [{ name: 'files', ...source }] },
});
const settings = { configMap: { name: 'settings' } };
const callsWithFile = (text) =>
  imported([
    workload('web', mounting(settings)),
    api,
    configMap('settings', { 'app.conf': `${text}\nretries = 1` }),
  ]).of('web').calls;

describe('calls', () => {
  test.each([
    'url = http://api/v1',
    'to api:8080',
    'amqp://user:pass@api:8080',
    'jdbc:mysql://api.shop:8080/items',
    'dsn=user:pass@tcp(api:8080)/items',
    'mongodb://other:1,api:8080/items',
    'dns:///api:8080',
    'peer api.shop.svc.cluster.local.',
    'peer api-0.api.shop.svc',
    'nc -z api 8080',
    'pg_isready -h api',
    '--db-host api',
    'PGHOST=api',
    '{"apiAddr": "api", "port": 1}',
    'hosts: ["other", "api"]',
    'hosts:\n  - other\n  - api',
    'upstream back { server api; }',
    'upstream api {\n server api:8080;\n}',
  ])('%j is an address', (text) => {
    expect(callsWithFile(text)).toEqual(['api']);
  });

  test.each([
    'TYPE=api',
    'GHOST=api',
    'the api is slow',
    'url = http://api.example/',
    'url = http://api.staging.svc.cluster.local:8080',
    'url = http://my-api:8080',
    'url = http://other/api',
    'url = api://other',
    'url = postgres://api:8080@other/items',
    'url = s3://api/items',
    'runs api:7',
    'NO_PROXY=localhost,api:8080,api.shop.svc',
    'CORS_ORIGINS=http://other,http://api:8080',
    'ALLOWED_HOSTS=api',
    'server_name api;',
    'host = $api',
    '# url = http://api:8080',
    'retries = 3 # see http://api:8080',
    'upstream api { server other:80; }\nproxy_pass http://api;',
  ])('%j is none', (text) => {
    expect(callsWithFile(text)).toEqual([]);
  });

  const maps = [
    configMap('settings', { A_URL: 'http://a', B_URL: 'http://b' }),
    configMap('idle', { URL: 'http://b' }),
  ];
  const onlyA = { configMap: { name: 'settings', items: [{ key: 'A_URL', path: 'a' }] } };
  const whole = [{ configMapRef: { name: 'settings' } }];
  const namespace = { name: 'NS', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } };
  test.each([
    ['one key', { env: [{ name: 'X', valueFrom: { configMapKeyRef: { name: 'settings', key: 'A_URL' } } }] }, ['a']],
    ['all keys', { envFrom: whole }, ['a', 'b']],
    ['all keys but one that it sets itself', { envFrom: whole, env: { B_URL: '' } }, ['a']],
    ['a whole volume', mounting(settings), ['a', 'b']],
    ["a volume's items", mounting(onlyA), ['a']],
    ["a projected volume's items", mounting({ projected: { sources: [onlyA] } }), ['a']],
    ['a subPath', mounting(settings, { subPath: 'B_URL' }), ['b']],
    ['nothing of a volume that it does not mount', { pod: mounting(settings).pod }, []],
    ['its arguments, with variables filled in', { env: { PEER: 'b' }, args: ['--to', 'http://$(PEER)'] }, ['b']],
    ['its own namespace', { env: [namespace, { name: 'URL', value: 'http://a.$(NS).svc' }] }, ['a']],
    ['an init container', { pod: { initContainers: [{ command: ['wget', 'http://a'] }] } }, ['a']],
  ])('a workload reads %s', (_, web, calls) => {
    expect(imported([workload('web', web), workload('a'), workload('b'), maps]).of('web').calls).toEqual(calls);
  });

  test('calls from a shared ConfigMap are weak, and a database makes none', () => {
    const readers = ['web', 'worker', 'postgres'].map((name) => workload(name, { envFrom: whole }));
    const { of, weak } = imported([...readers, workload('a'), maps]);
    expect([of('web').calls, of('postgres').calls]).toEqual([['a'], []]);
    expect(weak('calls')[0]).toMatchObject({
      workloads: ['web', 'worker'],
      reason: expect.stringMatching(/read ConfigMap settings/),
    });
  });

  test('copies of a file that lists every service give no calls', () => {
    const names = ['a', 'b', 'c'];
    const data = { 'services.json': JSON.stringify(names.map((addr) => ({ addr }))) };
    const { guess, weak } = imported(
      names.flatMap((name) => [workload(name, mounting({ configMap: { name } })), configMap(name, data)]),
    );
    expect(guess.workloads.flatMap(({ calls }) => calls)).toEqual([]);
    expect(weak('calls')[0]).toMatchObject({ workloads: names, reason: expect.stringMatching(/lists the services/) });
  });

  test('what could not be read or does not fit is named, and no value is repeated', () => {
    const env = [
      { name: 'DB_URL', valueFrom: { secretKeyRef: { name: 'db', key: 'url' } } },
      { name: 'API_URL', value: 'http://user:hunter2@api:81' },
    ];
    const { guess, text, weak } = imported([workload('web', { env, envFrom: whole }), api, workload('idle')]);
    expect(weak('calls').map(({ workloads, reason }) => `${workloads.join()}: ${reason}`)).toEqual([
      'web: more addresses may be in ConfigMap settings, which was not found',
      'web: more addresses may be in DB_URL, which is in a Secret',
      'web: an address has a port that Service api does not have',
      expect.stringMatching(/^idle: no caller was found/),
    ]);
    expect(text + JSON.stringify(guess)).not.toContain('hunter2');
  });
});

describe('exclusions', () => {
  const withOne = (name, options) =>
    imported([workload('web', { env: { URL: `http://${name}` } }), workload(name, options)]);

  test.each([
    ['hotel', 'example/hotel-booking:1'],
    ['lokinet', 'example/jaegermeister'],
    ['otel-demo-cart', 'ghcr.io/open-telemetry/demo:1-cart'],
    ['jaeger-demo-shop', 'grafana/pizza'],
    ['prometheus-example-app', 'prometheus.example:5000/app'],
    ['tempo', 'example/tempo'],
    ['download-test', 'example/upload-generator'],
    ['pdf-exporter', 'example/pdf-exporter'],
    ['tour-operator', 'example/tour-operator'],
    ['chat-bot', 'example/chat'],
  ])('%s on %s is part of the application', (name, image) => {
    const { of } = withOne(name, { image });
    expect([of(name).excluded, of('web').calls]).toEqual([false, [name]]);
  });

  test.each([
    ['x', { image: 'quay.io/prometheus/prometheus:v3' }, 'monitoring', false],
    ['x', { image: 'someone/redis_exporter@sha256:00' }, 'monitoring', false],
    ['x', { image: 'jaegertracing/all-in-one' }, 'tracing or logging', false],
    ['x', { image: 'grafana/tempo:2' }, 'tracing or logging', false],
    ['x', { image: 'grafana/k6' }, 'a load generator', false],
    ['x', { image: 'quay.io/jetstack/cert-manager-controller' }, 'an operator', false],
    ['x', { image: 'docker.io/istio/proxyv2' }, 'a mesh or an ingress', false],
    ['shop-loadgenerator', {}, 'a load generator', true],
    ['order-bot', { ports: [] }, 'a load generator', true],
    ['shop-exporter', { ports: [{ name: 'http-metrics', port: 80 }] }, 'monitoring', true],
    ['shop-operator', { pod: { serviceAccountName: 'operator' } }, 'an operator', true],
  ])('%s with %j is %s', (name, options, excludedAs, isWeak) => {
    const { of, weak, urls } = withOne(name, options);
    expect(of(name)).toMatchObject({ excluded: true, excludedAs });
    expect([of('web').calls, urls, weak('excluded').length > 0]).toEqual([[], ['http://web:80/'], isWeak]);
  });

  test('a sidecar that comes first neither excludes its workload nor gets its faults', () => {
    const containers = [
      { name: 'istio-proxy', image: 'istio/proxyv2' },
      { name: 'app', image: 'example/app' },
    ];
    expect(withOne('cart', { pod: { containers } }).spec.workloads[1]).toMatchObject({
      excluded: false,
      container: 'app',
    });
  });

  test('a store is excluded if only the collector of traces uses it', () => {
    const env = { URL: 'http://search' };
    const rest = [workload('search', { image: 'opensearch' }), workload('x', { image: 'otelcol', env })];
    expect(imported([workload('web'), ...rest]).of('search').excluded).toBe(true);
    expect(imported([workload('web', { env }), ...rest]).of('search').excluded).toBe(false);
  });

  test.each([
    ['items', { image: 'bitnami/postgresql:16' }, true],
    ['items', { ports: [{ port: 3306 }] }, true],
    ['items', { pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] } }, true],
    ['session-db', { image: 'redis' }, false],
    ['mariachi', { image: 'example/dominion' }, false],
    ['kafka-consumer', { image: 'mongo-express' }, false],
  ])('the pods of %s with %j are kept: %s', (name, options, keepPods) => {
    expect(withOne(name, options).of(name).keepPods).toBe(keepPods);
  });
});

describe('journeys', () => {
  const urlsWith = (options, env) =>
    imported([workload('web', { service: { type: 'NodePort' }, env }), workload('x', options)]).urls.slice(1);
  const http = [{ name: 'http', port: 8080 }];
  const probed = (port, path = '/ready') => ({ readinessProbe: { httpGet: { port, path } } });

  test.each([
    [{ ports: [{ name: 'http', port: 3306 }] }],
    [{ ports: [{ port: 80, targetPort: 5432 }] }],
    [{ ports: [{ name: 'grpc-web', port: 80 }] }],
    [{ ports: [{ port: 80, appProtocol: 'kubernetes.io/h2c' }] }],
    [{ ports: [{ port: 80, protocol: 'UDP' }] }],
    [{ ports: [{ name: 'http-metrics', port: 80 }] }],
    [{ ports: [{ name: 'tcp-service', port: 8080 }] }],
    [{ ports: http, readinessProbe: { grpc: { port: 8080 } } }],
    [{ ports: http, livenessProbe: { exec: { command: ['/bin/grpc_health_probe', '-addr=:8080'] } } }],
    [{ ports: http, env: { GRPC_PORT: '8080' } }],
    [{ ports: http, image: 'elasticsearch:8' }],
    [{ ports: [{ port: 443 }] }],
  ])('none goes to %j', (options) => {
    expect(urlsWith(options)).toEqual([]);
  });

  test.each([
    [{ ports: [{ name: 'grpc', port: 9000 }, ...http] }, 'http://x:8080/'],
    [{ ports: [{ port: 81, targetPort: 9000 }], ...probed(9000, 'ready') }, 'http://x:81/ready'],
    [{ ports: http, ...probed(9000) }, 'http://x:8080/'],
    [{ ports: [{ name: 'https', port: 443 }, ...http] }, 'http://x:8080/'],
    [{ ports: [{ port: 80, targetPort: 9000 }], service: { clusterIP: 'None' } }, 'http://x:9000/'],
    [{ ports: http, ...probed(8080, '/{{a}}?b=${C}') }, 'http://x:8080/%7B%7Ba%7D%7D?b=$%7BC%7D'],
  ])('one goes to %j', (options, url) => {
    expect(urlsWith(options)).toEqual([url]);
  });

  test("a caller's address shows the protocol", () => {
    expect(urlsWith({ ports: [{ port: 7000 }] }, { URL: 'http://x:7000' })).toEqual(['http://x:7000/']);
    expect(urlsWith({ ports: http }, { X_GRPC_ADDR: 'x:8080' })).toEqual([]);
  });

  test.each([
    [443, 'https://x:443/', /certificate may not be trusted/],
    [5000, 'http://x:5000/', /nothing says that the port speaks HTTP/],
  ])('the entry gets a weak one on port %i', (port, url, reason) => {
    const { urls, weak } = imported(workload('x', { ports: [{ port }] }));
    expect([urls, weak('journeys')[0].reason]).toEqual([[url], expect.stringMatching(reason)]);
  });

  test('with no HTTP port there is a placeholder, and it is marked', () => {
    const { urls, text } = imported(workload('x', { ports: [{ name: 'grpc', port: 9000 }] }));
    expect(urls).toEqual(['http://replace-me/']);
    expect(text).toMatch(/journeys:\n {2}# weak guess \(journeys\): .*placeholder/);
  });
});

describe('the entry', () => {
  const to = (path, name) => ({ path, backend: { service: { name, port: { number: 80 } } } });
  const ingress = object('networking.k8s.io/v1', 'Ingress', 'in', {
    spec: { rules: [{ http: { paths: [to('/api', 'a'), to('/', 'b')] } }] },
  });
  const httpRoute = (parent) =>
    object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'in', {
      spec: { parentRefs: [parent], rules: [{ backendRefs: [{ name: 'b', port: 80 }] }] },
    });
  const virtualService = (gateways) =>
    object('networking.istio.io/v1', 'VirtualService', 'in', {
      spec: { gateways, http: [{ route: [{ destination: { host: 'b.shop.svc.cluster.local' } }] }] },
    });
  const exposed = (name, type, ports) => workload(name, { service: { type }, ports });
  const b = workload('b');

  test.each([
    ["an Ingress's root", [exposed('c', 'LoadBalancer'), b, ingress], 'b', false],
    ['an HTTPRoute', [b, httpRoute({ name: 'gateway' })], 'b', false],
    ['a VirtualService', [b, virtualService(['gateway'])], 'b', false],
    ['no route inside a mesh', [b, httpRoute({ kind: 'Service' }), virtualService(['mesh'])], 'a', true],
    ['a LoadBalancer', [exposed('c', 'NodePort'), exposed('b', 'LoadBalancer')], 'b', false],
    ['no exposed database', [exposed('c', 'LoadBalancer', [{ port: 5432 }]), exposed('b', 'NodePort')], 'b', false],
    ["a load generator's target", [b, workload('locust', { ports: [], env: { HOST: 'b' } })], 'b', false],
    ['one of two exposed Services', [exposed('b', 'NodePort'), exposed('shop-ui', 'NodePort')], 'shop-ui', true],
    ['a name', [workload('front-end')], 'front-end', true],
    ['the calls', [workload('b', { env: { HOST: 'a' } })], 'b', true],
  ])('is found by %s', (_, others, entry, isWeak) => {
    const { spec, weak, urls } = imported([workload('a'), ...others]);
    expect([spec.entry, urls[0], weak('entry').length > 0]).toEqual([entry, `http://${entry}:80/`, isWeak]);
  });

  test('routes are read from a cluster that lacks one kind and refuses another', async () => {
    const answers = {
      '/apis/networking.k8s.io/v1/namespaces/shop/ingresses': { status: 200, body: { items: [ingress] } },
      '/apis/gateway.networking.k8s.io/v1/namespaces/shop/httproutes': { status: 403, body: {} },
    };
    expect(await routesIn(async (_, path) => answers[path] ?? { status: 404 }, 'shop')).toEqual([
      { host: 'a', port: 80, isRoot: false },
      { host: 'b', port: 80, isRoot: true },
    ]);
  });
});
