import type { V1Container } from '@kubernetes/client-node';
import { type Controller, containerOf, podOf } from '../inventory.ts';
import type { Found } from './found.ts';
import { anyWord, hyphenated, imageWords, lastWord } from './words.ts';

/** Tells an application's own workloads from the tools that run beside it. */

export type Role = 'monitoring' | 'tracing or logging' | 'a load generator' | 'an operator' | 'a mesh or an ingress';

export interface Tool {
  role: Role;
  /** An image is proof, and a name is only a hint. */
  shownBy: 'image' | 'name';
}

/** A product whose name is an everyday word is listed with its publisher. */
const PRODUCTS: readonly (readonly [Role, RegExp])[] = [
  [
    'monitoring',
    lastWord(`prometheus alertmanager pushgateway grafana(-(oss|enterprise|agent|mimir|alloy|image-renderer))? thanos
      victoria-metrics vmagent vmalert kube-state-metrics metrics-server prometheus-adapter telegraf pyroscope kiali
      datadog(hq)?-(cluster-)?agent (prom|prometheus|prometheuscommunity)-.+-exporter
      (node|blackbox|statsd|jmx|redis|mysqld?|postgres(ql)?|mongodb|kafka|rabbitmq|memcached|elasticsearch|nginx)-exporter`),
  ],
  [
    'tracing or logging',
    lastWord(`jaeger(-(agent|collector|query|ingester|all-in-one))? jaegertracing-all-in-one zipkin(-slim)?
      otelcol(-contrib)? (otel|opentelemetry)-collector(-(contrib|k8s))? grafana-(tempo|loki) otel-lgtm promtail
      skywalking(-(oap|ui))? fluentd fluent-bit logstash filebeat kibana opensearch-dashboards timberio-vector`),
  ],
  [
    'a load generator',
    lastWord(`(load|traffic)-?(gen|generator|test|tester) locust(-(master|worker))? k6 fortio jmeter gatling wrk2?
      artilleryio-artillery`),
  ],
  [
    'an operator',
    lastWord(`controller-manager cert-manager(-(controller|webhook|cainjector))? argocd argo-rollouts fluxcd-.+
      external-dns external-secrets sealed-secrets(-controller)? stakater-reloader kedacore-.+ chaos-mesh-.+`),
  ],
  [
    'a mesh or an ingress',
    lastWord(`istiod istio-(release-)?(pilot|proxyv2|ingressgateway|egressgateway) ingress-controller
      linkerd-(proxy|controller|destination|identity|proxy-injector) ingress-nginx-controller consul-dataplane
      kuma-(cp|dp)`),
  ],
];

/** An application's own service may have such a name, as `pdf-exporter` does, so the workload must also look the part. */
const HINTS: readonly { role: Role; name: RegExp; fits(workload: Found): boolean }[] = [
  {
    role: 'monitoring',
    name: lastWord('exporter'),
    fits: ({ services, main }) => {
      const ports = [...services.flatMap(({ spec }) => spec?.ports ?? []), ...(main?.ports ?? [])];
      const named = ports.flatMap(({ name }) => name ?? []);
      return named.length > 0 && named.every((name) => METRICS_PORT.test(hyphenated(name)));
    },
  },
  {
    role: 'a load generator',
    name: lastWord('load bot sim simulator'),
    fits: ({ services }) => services.length === 0,
  },
  {
    role: 'an operator',
    name: lastWord('operator'),
    fits: ({ controller }) => (podOf(controller).serviceAccountName ?? 'default') !== 'default',
  },
];

export const METRICS_PORT = anyWord('metrics? prom prometheus exporter telemetry monitoring');
const HELPER_SIDECARS = lastWord(
  'exporter cloud-?sql-proxy gce-proxy kube-rbac-proxy config(map)?-reload(er)? sidecar',
);
const PROMETHEUS = lastWord('prometheus');

function productIn(words: string): Role | undefined {
  return PRODUCTS.find(([, product]) => product.test(words))?.[0];
}

export function toolOf(workload: Found): Tool | undefined {
  const [image, name] = [imageWords(workload.main?.image), hyphenated(workload.object)];
  const proven = productIn(image);
  if (proven) return { role: proven, shownBy: 'image' };
  const role = productIn(name) ?? HINTS.find((hint) => hint.name.test(name) && hint.fits(workload))?.role;
  return role && { role, shownBy: 'name' };
}

/** The role that a workload's name suggests, whether or not anything else does. */
export function hintedRoleOf({ object }: Found): Role | undefined {
  return HINTS.find(({ name }) => name.test(hyphenated(object)))?.role;
}

export function isPrometheus({ main, object }: Found): boolean {
  const image = imageWords(main?.image);
  return PROMETHEUS.test(productIn(image) ? image : hyphenated(object));
}

/** The container that kubectl would choose, unless that is a sidecar and another is not. */
export function mainContainerOf(controller: Controller): V1Container | undefined {
  const usual = containerOf(controller, undefined);
  const { containers } = podOf(controller);
  const isSidecar = ({ image }: V1Container): boolean =>
    productIn(imageWords(image)) !== undefined || HELPER_SIDECARS.test(imageWords(image));
  const isNamedAlike = ({ name }: V1Container): boolean =>
    `-${hyphenated(controller.metadata?.name)}-`.includes(`-${hyphenated(name)}-`);
  if (!usual || !isSidecar(usual) || isNamedAlike(usual)) return usual;
  return containers.find((each) => !isSidecar(each)) ?? containers.find(isNamedAlike) ?? usual;
}
