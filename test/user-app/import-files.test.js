import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { PLATFORM_WORKLOADS } from '../../agent-runtime/policy.ts';
import { InputError } from '../../common/errors.ts';
import { marathon } from '../support/cli.js';
import { configMap, imported, object, workload } from '../support/manifests.js';
import { scratch } from '../support/scratch.js';

const documents = (objects) => objects.map((each) => stringify(each)).join('---\n');
const PAIR = [workload('web', { env: { API_URL: 'http://api' } }), workload('api')].flat();
const TEXT = documents(PAIR);
const list = (items, kind = 'List') => ({ kind, items });

test.each([
  ['empty documents', `---\n# Source: nothing\n---\nnull\n---\n${TEXT}---\n`],
  ["a tool's notice", `Pulled the chart\n---\n${TEXT}`],
  ['Lists in a List', documents([list([null, list(PAIR.slice(0, 2)), list(null), ...PAIR.slice(2)])])],
  [
    'a list whose items have no kind',
    documents([
      list(
        [PAIR[0], PAIR[2]].map((each) => ({ ...each, kind: undefined })),
        'DeploymentList',
      ),
      PAIR[1],
      PAIR[3],
    ]),
  ],
  ['a port in quotes', TEXT.replaceAll('port: 80', 'port: "80"')],
  ['a label that is a number on one side', TEXT.replace('app: api', 'app: 1.10').replace('app: api', 'app: "1.10"')],
  ['a number as a value', TEXT.replace(/( +)- name: API_URL/, '$1- { name: PORT, value: 80 }\n$&')],
  ['a key that is written twice', TEXT.replace(/( +)app: api/, '$1app: old\n$&')],
  ['a merge key', TEXT.replace('app: api', '<<: { app: api }')],
  ['an object that is written twice', documents([...workload('web'), ...PAIR])],
  ['a kind of another group', documents([...PAIR, object('serving.knative.dev/v1', 'Service', 'api', {})])],
  ['an object of another namespace', documents([...PAIR, { ...PAIR[0], metadata: { name: 'x', namespace: 'y' } }])],
])('manifests with %s give the same file', (_, text) => {
  expect(text).not.toBe(TEXT);
  expect(imported(text).text).toBe(imported(TEXT).text);
});

test.each([
  [TEXT.replace('port: 80', 'port: eighty'), /manifests.yaml:\d+: spec.ports.0.port of this Service "eighty" is not/],
  [
    TEXT.replace('name: web', 'name: my web'),
    /manifests.yaml:4: metadata.name of this Deployment "my web" is not a name/,
  ],
  [TEXT.replace('env: []', 'env: { A: b }'), /containers.0.env of this Deployment must be a list/],
  [TEXT.replace('name: web', 'name: {{ .Release.Name }}'), /:4: .*\n.*helm template/],
  ['kind: Deployment\n\tmetadata:', /:2: .*tab/],
  ['&all { kind: List, items: [*all, *all] }', /contains itself/],
  [documents([configMap('only', {})]), /has no Deployment or StatefulSet/],
  [TEXT.replaceAll('\nmetadata:', '\nmetadata:\n  namespace: other'), /in shop, only in other/],
])('bad manifests are refused with the cause (%#)', (text, message) => {
  expect(() => imported(text)).toThrow(message);
  expect(() => imported(text)).toThrow(InputError);
});

test("the namespace is the workloads' own, whatever other objects name", () => {
  const binding = { kind: 'RoleBinding', metadata: { name: 'x', namespace: 'kube-system' } };
  const text = `${TEXT.replaceAll('\nmetadata:', '\nmetadata:\n  namespace: mine')}---\n${stringify(binding)}`;
  expect(imported(text, {}).spec.namespace).toBe('mine');
  expect(() => imported(TEXT, {})).toThrow(/names no namespace; add --namespace/);
});

test('more workloads than an app.yaml holds are refused', () => {
  const many = Array.from({ length: 501 }, (_, index) => object('apps/v1', 'Deployment', `w${index}`));
  expect(() => imported(many)).toThrow(/501 workloads, and an app.yaml holds 500/);
});

const MISREAD = ['no', 'on', 'y', 'null', 'true', '007', '1e3', '0x1f', '0o7', '1e-3', '2048', '2024-01-01'];

test.each(MISREAD)('the name %s stays a name, in YAML 1.1 too', (name) => {
  const manifests = [workload(name, { service: { type: 'NodePort' } }), workload('a', { env: { HOST: name } })];
  const { spec, text, urls } = imported(manifests, { namespace: name, context: name });
  const expected = { namespace: name, entry: name, workloads: [{ name }, { calls: [name] }] };
  expect(spec).toMatchObject(expected);
  expect(parse(text, { version: '1.1' })).toMatchObject({ ...expected, context: name });
  expect(new URL(urls[0]).hostname).toMatch(new RegExp(`^${name}(\\.${name}\\.svc)?$`));
});

/** Every path into a value, but those that an object cannot do without. */
function pathsIn(value, path = []) {
  const inner = Object.entries(typeof value === 'object' && value ? value : {});
  return inner
    .filter(([key]) => path.length !== 1 || !['kind', 'metadata'].includes(key))
    .flatMap(([key, each]) => [...(path.length > 0 ? [[...path, key]] : []), ...pathsIn(each, [...path, key])]);
}

function withNulls(objects, paths) {
  const copy = JSON.parse(JSON.stringify(objects));
  for (const path of paths) {
    const parent = path.slice(0, -1).reduce((node, key) => node?.[key], copy);
    if (parent) parent[path.at(-1)] = null;
  }
  return copy;
}

const LONG = 'a'.repeat(252);
const AWKWARD = [
  'web',
  'db',
  'db-deployment',
  'zone-a',
  'constructor',
  'xn--a',
  '1.10',
  'grafana',
  `${LONG}1`,
  `${LONG}2`,
];
const names = fc.constantFrom(...AWKWARD, ...PLATFORM_WORKLOADS, ...MISREAD.slice(0, 6));
const odd = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.constantFrom('a\nb: [', '/{{x}}?${Y}', '“a”', '\u2028\u00a0', '# a', '//b', "a: 'b", '$(A)$(A)'),
);
const ports = fc.constantFrom(80, 443, 3306, 8080, '9090');
const values = fc.oneof(
  odd,
  fc.integer(),
  fc.boolean(),
  names,
  names.map((name) => `http://${name}:80`),
);
const some = (arbitrary, maxLength = 2) => fc.array(arbitrary, { maxLength });
const partial = (shape) => fc.record(shape, { requiredKeys: [] });
const reference = fc.record({ name: fc.oneof(fc.constant('settings'), odd), key: odd });

const workloads = fc
  .tuple(
    names,
    partial({
      kind: fc.constant('StatefulSet'),
      image: fc.constantFrom('prom/prometheus', 'mysql', 'locustio/locust', 'istio/proxyv2', ''),
      ports: some(fc.record({ port: ports, targetPort: ports, name: fc.constantFrom('http', 'grpc', 'https', 80) })),
      service: partial({ type: fc.constantFrom('NodePort', 'LoadBalancer'), clusterIP: fc.constant('None') }),
      args: some(values),
      env: some(
        fc.record({
          name: fc.oneof(
            fc.constant('HOST'),
            odd.map((each) => `${each}_URL`),
          ),
          value: values,
          valueFrom: partial({ secretKeyRef: reference, configMapKeyRef: reference }),
        }),
      ),
      envFrom: some(fc.record({ configMapRef: reference })),
      readinessProbe: fc.record({ httpGet: fc.record({ port: ports, path: odd }) }),
      volumeMounts: fc.constant([{ name: 'files' }]),
      pod: fc.record({ volumes: some(fc.record({ name: fc.constant('files'), configMap: reference }), 1) }),
    }),
  )
  .map(([name, options]) => workload(name, options));

const namespaces = fc
  .tuple(fc.array(workloads, { minLength: 1, maxLength: 5 }), fc.dictionary(odd, values, { maxKeys: 3 }))
  .map(([all, data]) => [...all.flat(), configMap('settings', data)])
  .chain((objects) => some(fc.constantFrom(...pathsIn(objects)), 4).map((paths) => withNulls(objects, paths)));

test('whatever a namespace holds, the file loads and says what was guessed', () => {
  const contexts = fc.option(
    odd.map((each) => `${each}c`.trim()),
    { nil: undefined },
  );
  const property = fc.property(namespaces, contexts, (objects, context) => {
    const { spec, guess, urls, ...file } = imported(objects, { namespace: 'shop', context });
    const titles = (all) => new Set(all.map(({ kind, object: name, metadata }) => `${kind} ${name ?? metadata.name}`));
    expect(titles(guess.workloads)).toEqual(titles(objects.filter(({ kind }) => /Deployment|StatefulSet/.test(kind))));
    const listed = guess.workloads.filter(({ name }) => !PLATFORM_WORKLOADS.includes(name));
    expect(spec.workloads).toEqual(listed.map((each) => ({ ...each, excludedAs: undefined })));
    expect(spec.workloads.find(({ name }) => name === spec.entry)).toMatchObject({
      name: guess.entry,
      excluded: false,
    });
    const guessed = guess.httpEndpoints.flatMap(({ url, hasJourney }) => (hasJourney ? url : []));
    expect(urls).toEqual(guessed.length > 0 ? guessed : ['http://replace-me/']);
    expect(file.context).toBe(context);
    for (const { field } of guess.weak) expect(file.text).toContain(`# weak guess (${field})`);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a null in any one place is as good as no field', () => {
  const files = { name: 'settings', items: [{ key: 'a', path: 'a' }] };
  const backend = { service: { name: 'web', port: { number: 80 } } };
  const objects = [
    ...workload('web', {
      command: ['run'],
      env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'a' } } }],
      envFrom: [{ configMapRef: { name: 'settings' } }],
      readinessProbe: { httpGet: { port: 80, path: '/ready' } },
      livenessProbe: { exec: { command: ['true'] } },
      volumeMounts: [{ name: 'files' }],
      pod: { initContainers: [{}], volumes: [{ name: 'files', projected: { sources: [{ configMap: files }] } }] },
    }),
    configMap('settings', { a: 'b' }),
    object('networking.k8s.io/v1', 'Ingress', 'in', { spec: { rules: [{ http: { paths: [{ backend }] } }] } }),
  ];
  const dropNulls = (_, each) => (Array.isArray(each) ? each.filter((item) => item !== null) : (each ?? undefined));
  for (const path of pathsIn(objects)) {
    const nulled = withNulls(objects, [path]);
    expect([path, imported(nulled).text]).toEqual([path, imported(JSON.stringify(nulled, dropNulls)).text]);
  }
});

test('the command names a weak guess in the terminal, in the file and in its JSON', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'all.yaml'), documents([...PAIR, ...workload('loadgen', { ports: [] })]));
  const command = ['app', 'import', '--manifests', 'all.yaml', '--namespace', 'shop', '--force'];
  const reason = 'taken for a load generator by its name, as its image is not a known one';
  expect((await marathon(folder, command)).stdout).toContain(`  excluded (loadgen): ${reason}\n`);
  expect(readFileSync(join(folder, 'app.yaml'), 'utf8')).toContain(
    `  # weak guess (excluded): ${reason}\n  - name: loadgen\n    excluded: true # a load generator\n`,
  );
  expect((await marathon(folder, [...command, '--json'])).json()).toMatchObject({
    file: 'app.yaml',
    namespace: 'shop',
    entry: 'web',
    workloads: [
      { name: 'web', kind: 'Deployment', object: 'web', calls: ['api'], excluded: false, keepPods: false },
      {},
      {},
    ],
    httpEndpoints: [{ workload: 'web', url: 'http://web:80/' }, { workload: 'api' }],
    weak: expect.arrayContaining([{ field: 'excluded', workloads: ['loadgen'], reason }]),
  });
});
