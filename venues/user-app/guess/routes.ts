import { type ApiObject, type Rest } from '../../kubernetes/api/objects.ts';

/** The objects that lead requests from outside the cluster to a Service. */

export const ROUTE_KINDS = {
  Ingress: { api: 'networking.k8s.io/v1', resource: 'ingresses' },
  HTTPRoute: { api: 'gateway.networking.k8s.io/v1', resource: 'httproutes' },
  VirtualService: { api: 'networking.istio.io/v1beta1', resource: 'virtualservices' },
};

type Port = number | string;

interface IngressBackend {
  service?: { name?: string; port?: { number?: Port; name?: string } };
  /** These two are what Ingresses had before v1. */
  serviceName?: string;
  servicePort?: Port;
}

/** The fields that are read of all three kinds. */
export interface RouteObject extends ApiObject {
  spec?: {
    defaultBackend?: IngressBackend;
    parentRefs?: { kind?: string }[];
    rules?: {
      http?: { paths?: { path?: string; backend?: IngressBackend }[] };
      matches?: { path?: { value?: string } }[];
      backendRefs?: { name?: string; namespace?: string; port?: Port }[];
    }[];
    gateways?: string[];
    http?: {
      match?: { uri?: { prefix?: string; exact?: string } }[];
      route?: { destination?: { host?: string; port?: { number?: Port } } }[];
    }[];
  };
}

export interface Route {
  host: string;
  port: Port | undefined;
  /** Whether it takes the requests for `/`. */
  isRoot: boolean;
}

export function routesOf({ spec = {} }: RouteObject): Route[] {
  const { defaultBackend, parentRefs = [], rules = [], gateways = [], http = [] } = spec;
  const route = (host: string | undefined, port: Port | undefined, paths: (string | undefined)[]): Route[] => {
    const isRoot = paths.length === 0 || paths.some((path = '/') => /^\/?(\*|\(?\.\*\)?)?$/.test(path));
    return host ? [{ host, port, isRoot }] : [];
  };
  const ofIngress = ({ service, serviceName, servicePort }: IngressBackend = {}, path?: string): Route[] =>
    route(service?.name ?? serviceName, service?.port?.number ?? service?.port?.name ?? servicePort, [path]);
  // A route that is attached to a Service, or to no gateway, steers calls inside a mesh.
  if (parentRefs.length > 0 && parentRefs.every(({ kind }) => kind === 'Service')) return [];
  const fromGateways = gateways.some((gateway) => gateway !== 'mesh') ? http : [];
  return [
    ...ofIngress(defaultBackend),
    ...rules.flatMap(({ http: { paths = [] } = {}, matches = [], backendRefs = [] }) => [
      ...paths.flatMap(({ backend, path }) => ofIngress(backend, path)),
      ...backendRefs.flatMap(({ name, namespace, port }) =>
        route(
          namespace ? `${name}.${namespace}` : name,
          port,
          matches.map(({ path }) => path?.value),
        ),
      ),
    ]),
    ...fromGateways.flatMap(({ match = [], route: targets = [] }) =>
      targets.flatMap(({ destination }) =>
        route(
          destination?.host,
          destination?.port?.number,
          match.map(({ uri }) => uri?.prefix ?? uri?.exact),
        ),
      ),
    ),
  ];
}

/** Routes only improve a guess, so a kind that the cluster lacks, or that this user may not list, is passed over. */
export async function routesIn(rest: Rest, namespace: string): Promise<Route[]> {
  const lists = Object.values(ROUTE_KINDS).map(async ({ api, resource }) => {
    const { status, body } = await rest('GET', `/apis/${api}/namespaces/${namespace}/${resource}`);
    const items = status === 200 ? (body as { items: RouteObject[] }).items : [];
    return items.flatMap(routesOf);
  });
  return (await Promise.all(lists)).flat();
}
