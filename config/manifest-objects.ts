import { z } from 'zod';
import { ROUTE_KINDS } from '../venues/user-app/guess/routes.ts';
import { objectName } from './app-file.ts';
import { whole, yesOrNo } from './fields.ts';
import { list } from './shapes.ts';

/**
 * The fields of Kubernetes' objects that `app import` reads, brought into the form in which the API server gives them.
 * Every scalar arrives as text. A null counts as absent wherever it stands, since a template leaves many.
 */

const NOT_A_MAPPING = 'must be lines of "name: value"';

function withoutNulls(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null));
}

/** A mapping. Its other fields are dropped. */
function fields(optional: z.ZodRawShape, needed: z.ZodRawShape = {}): z.ZodType<object> {
  return z.preprocess(withoutNulls, z.object(optional, { error: NOT_A_MAPPING }).partial().extend(needed));
}

function items(item: z.ZodType): z.ZodType<unknown[]> {
  return list(item.nullable()).transform((all) => all.filter((each) => each !== null));
}

/** For a list whose entries mean nothing without these fields. */
function itemsWith(keys: readonly string[], shape: z.ZodRawShape): z.ZodType<unknown[]> {
  return items(fields(shape)).transform((all) => all.filter((each) => keys.every((key) => key in Object(each))));
}

const text = z.string({ error: 'must be text' });
const texts = z.preprocess(withoutNulls, z.record(z.string(), text, { error: NOT_A_MAPPING }));
const portNumber = whole(0, 65_535);
const port = text.transform((value) => (/^\d+$/.test(value) ? Number(value) : value));
/** Helm's placeholder for a release is in capitals, in the names of objects and wherever they are referred to. */
const reference = text.transform((value) => value.toLowerCase());
const metadata = fields({ namespace: text }, { name: objectName });

const configMapRef = { name: reference, optional: yesOrNo };
const configMapFiles = fields({ ...configMapRef, items: itemsWith(['key', 'path'], { key: text, path: text }) });

const probe = fields({
  httpGet: fields({ path: text, port, scheme: text }),
  grpc: fields({ port }),
  exec: fields({ command: items(text) }),
});

const container = fields({
  name: objectName,
  image: text,
  command: items(text),
  args: items(text),
  ports: itemsWith(['containerPort'], { name: text, containerPort: portNumber }),
  env: itemsWith(['name'], {
    name: text,
    value: text,
    valueFrom: fields({
      configMapKeyRef: fields({ ...configMapRef, key: text }),
      secretKeyRef: fields({}),
      fieldRef: fields({ fieldPath: text }),
    }),
  }),
  envFrom: items(fields({ prefix: text, configMapRef: fields(configMapRef) })),
  volumeMounts: itemsWith(['name'], { name: text, subPath: text }),
  readinessProbe: probe,
  livenessProbe: probe,
  startupProbe: probe,
});

const volume = fields({
  name: text,
  configMap: configMapFiles,
  projected: fields({ sources: items(fields({ configMap: configMapFiles })) }),
  persistentVolumeClaim: fields({}),
});

const pod = fields(
  { serviceAccountName: text, initContainers: items(container), volumes: items(volume) },
  { containers: items(container).default([]) },
);

const controller = {
  spec: fields({ template: fields({ metadata: fields({ labels: texts, annotations: texts }), spec: pod }) }),
};

const service = {
  spec: fields({
    type: text,
    clusterIP: text,
    selector: texts,
    ports: itemsWith(['port'], { name: text, port: portNumber, targetPort: port, protocol: text, appProtocol: text }),
  }),
};

const ingressBackend = fields({
  service: fields({ name: text, port: fields({ number: port, name: text }) }),
  serviceName: text,
  servicePort: port,
});

const route = {
  spec: fields({
    defaultBackend: ingressBackend,
    parentRefs: items(fields({ kind: text })),
    rules: items(
      fields({
        http: fields({ paths: items(fields({ path: text, backend: ingressBackend })) }),
        matches: items(fields({ path: fields({ value: text }) })),
        backendRefs: items(fields({ name: text, namespace: text, port })),
      }),
    ),
    gateways: items(text),
    http: items(
      fields({
        match: items(fields({ uri: fields({ prefix: text, exact: text }) })),
        route: items(fields({ destination: fields({ host: text, port: fields({ number: port }) }) })),
      }),
    ),
  }),
};

/** Each kind with its API group, as other groups have kinds of the same name. */
const KINDS: readonly (readonly [kind: string, api: string, shape: z.ZodRawShape])[] = [
  ['Deployment', 'apps/v1', controller],
  ['StatefulSet', 'apps/v1', controller],
  ['Service', 'v1', service],
  ['ConfigMap', 'v1', { data: texts }],
  ...Object.entries(ROUTE_KINDS).map(([kind, { api }]) => [kind, api, route] as const),
];

const SCHEMAS = new Map(KINDS.map(([kind, api, shape]) => [kind, { api, schema: fields(shape, { metadata }) }]));

/** Undefined for a kind that the import does not read. */
export function schemaOf(kind: string, apiVersion: unknown): z.ZodType<object> | undefined {
  const known = SCHEMAS.get(kind);
  if (!known || typeof apiVersion !== 'string') return known?.schema;
  const groupOf = (version: string): string => version.replace(/\/?[^/]*$/, '');
  // Deployments and Ingresses began in the group "extensions".
  return [groupOf(known.api), 'extensions'].includes(groupOf(apiVersion)) ? known.schema : undefined;
}
