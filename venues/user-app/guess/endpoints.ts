import type { V1Container, V1HTTPGetAction, V1Probe, V1Service, V1ServicePort } from '@kubernetes/client-node';
import { nameOf } from '../../kubernetes/api/objects.ts';
import { podOf } from '../inventory.ts';
import { isHeadless } from './addresses.ts';
import type { Call } from './calls.ts';
import type { Found } from './found.ts';
import { METRICS_PORT } from './roles.ts';
import type { Route } from './routes.ts';
import { STORE_PORTS, storeOf } from './stores.ts';
import { anyWord, hyphenated } from './words.ts';

/** Which of a workload's ports could take a journey. Journeys speak HTTP/1.1. */

const HTTP_NAME = anyWord('https? web www ui rest');
const GRPC_NAME = anyWord('grpcs?');
const OTHER_NAME =
  anyWord(`grpcs? h2c http2 thrift dubbo rpc otlp mysql postgres(ql)? mongo(db)? redis memcached? amqps?
  mqtt kafka nats smtps? imaps? ldaps? ssh s?ftp dns udp wss? jmx debug pprof gossip raft`);
/** FTP, SSH, SMTP, DNS, LDAP, OTLP, Kafka and gRPC. */
const OTHER_PORTS = [...STORE_PORTS, 21, 22, 25, 53, 389, 587, 1025, 4317, 9092, 50051];

export interface Endpoint {
  url: string;
  /** Whether the URL's path is that of a probe. */
  isProbed: boolean;
  service: V1Service;
  /** What shows that the port speaks HTTP, with the best first. */
  shownBy: (typeof EVIDENCE)[number];
}

const EVIDENCE = ['route', 'probe', 'name', 'caller', 'number', 'nothing'] as const;

export interface Clues {
  namespace: string;
  calls: readonly Call[];
  routes: readonly (Route & { service: V1Service | undefined })[];
}

/** The port of a pod that a Service's port leads to. */
interface Target {
  number: number | undefined;
  name: string | undefined;
  httpGet: V1HTTPGetAction | undefined;
  isGrpc: boolean;
}

/** The ports that are not known to speak something else, with the likeliest first. */
export function endpointsOf(workload: Found, clues: Clues): Endpoint[] {
  if (storeOf(workload)) return [];
  const endpoints = workload.services.flatMap((service) =>
    (service.spec?.ports ?? []).flatMap((port) => {
      const target = targetOf(workload, port);
      const shownBy = evidenceOf(service, port, target, clues);
      const isTls = target.httpGet
        ? target.httpGet.scheme === 'HTTPS'
        : [443, 8443].includes(port.port) || /\bhttps\b/i.test(`${port.appProtocol} ${port.name}`);
      const number = isHeadless(service) ? (target.number ?? port.port) : port.port;
      const origin = originOf(isTls ? 'https' : 'http', service, number, clues.namespace);
      if (!shownBy || !origin) return [];
      return { url: origin + pathOf(target.httpGet?.path), isProbed: target.httpGet !== undefined, service, shownBy };
    }),
  );
  // A certificate is seldom made out to a Service's name, so plain HTTP is preferred.
  const rank = ({ shownBy, url }: Endpoint): number =>
    shownBy === 'nothing'
      ? 2 * EVIDENCE.length
      : EVIDENCE.indexOf(shownBy) + (url.startsWith('https') ? EVIDENCE.length : 0);
  return endpoints.sort((a, b) => rank(a) - rank(b) || Number(isHeadless(a.service)) - Number(isHeadless(b.service)));
}

/** A URL would take a name such as `2048` for an IP address, so such a name is written in full. */
export function originOf(scheme: string, service: V1Service, port: number, namespace: string): string | undefined {
  const host = [nameOf(service), `${nameOf(service)}.${namespace}.svc`].find(
    (each) => URL.canParse(`http://${each}`) && new URL(`http://${each}`).hostname === each,
  );
  return host && `${scheme}://${host}:${port}`;
}

/** Braces are escaped, since a journey would take them for a variable. */
function pathOf(written = '/'): string {
  const { pathname, search } = new URL(`http://host/${written.replace(/^\//, '')}`);
  return (pathname + search).replace(/[{}]/g, encodeURIComponent);
}

function targetOf({ controller }: Found, { port, targetPort }: V1ServicePort): Target {
  const { containers } = podOf(controller);
  const declared = containers.flatMap(({ ports = [] }) => ports);
  const numberOf = (given: number | string): number | undefined =>
    typeof given === 'number' ? given : declared.find(({ name }) => name === given)?.containerPort;
  const number = numberOf(targetPort || port);
  const isTarget = (given: number | string | undefined): boolean =>
    given !== undefined && (given === targetPort || (number !== undefined && numberOf(given) === number));
  const probes = containers.flatMap(probesOf);
  const grpcPorts = [
    ...probes.map(({ grpc }) => grpc?.port),
    ...probes.map(({ exec }) => /grpc.health.probe\b[^:]{0,200}:(\d+)/.exec(exec?.command?.join(' ') ?? '')?.[1]),
    ...containers.flatMap(({ env = [] }) =>
      env.map(
        ({ name, value = '' }) => GRPC_NAME.test(hyphenated(name)) && /^(?:0\.0\.0\.0)?:?(\d+)$/.exec(value)?.[1],
      ),
    ),
  ];
  return {
    number,
    name: declared.find(({ containerPort }) => containerPort === number)?.name,
    httpGet: probes.find(({ httpGet }) => isTarget(httpGet?.port))?.httpGet,
    isGrpc: grpcPorts.some((each) => each && Number(each) === number),
  };
}

function probesOf({ readinessProbe, livenessProbe, startupProbe }: V1Container): V1Probe[] {
  return [readinessProbe, livenessProbe, startupProbe].flatMap((probe) => probe ?? []);
}

/** Undefined if the port speaks something else. Charts name any port `http`, so a name is weaker than a probe or a number. */
function evidenceOf(
  service: V1Service,
  { port, name, protocol = 'TCP', appProtocol }: V1ServicePort,
  target: Target,
  { calls, routes }: Clues,
): Endpoint['shownBy'] | undefined {
  const names = [appProtocol, name, target.name].map((each) => hyphenated(each));
  const callers = calls.filter((call) => call.service === service && (call.port ?? 80) === port);
  const isOther =
    target.isGrpc ||
    names.some((each) => OTHER_NAME.test(each)) ||
    [port, target.number].some((each) => OTHER_PORTS.includes(each ?? 0)) ||
    callers.some(({ scheme, key }) => (scheme && !/^(http|ws)s?$/.test(scheme)) || GRPC_NAME.test(key));
  const isMetrics = METRICS_PORT.test(hyphenated(name ?? target.name));
  if (protocol !== 'TCP' || isMetrics || (isOther && !target.httpGet)) return undefined;
  if (routes.some((route) => route.service === service && [undefined, port, name].includes(route.port))) return 'route';
  if (target.httpGet) return 'probe';
  if (names.some((each) => HTTP_NAME.test(each))) return 'name';
  if (callers.some(({ scheme }) => scheme)) return 'caller';
  return port === 80 || port === 443 ? 'number' : 'nothing';
}
