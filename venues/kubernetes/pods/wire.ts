import { createServer, type Server } from 'node:http';
import type { Clock } from '../../../common/clock.ts';
import type { Hop, Receiver } from '../../runtime/hop.ts';
import type { Carrier } from '../../runtime/mesh.ts';
import { SERVICE_PORT } from '../../runtime/settings.ts';
import { connectionError, hostOf } from './environment.ts';
import { bodyOf, KEEP_ALIVE_MS, post } from './http.ts';
import type { Fragment, WireHop } from './protocol.ts';

/** Requests between services, as real HTTP. A hop travels in a header, which service code never sees. */

const HOP_HEADER = 'x-hop';
const SERVICE_HEADER = 'x-service';
/** How many more calls the request led to. */
const CALLS_HEADER = 'x-calls';
/** A Service balances connections, not requests, so every so often one is closed. */
const REQUESTS_PER_CONNECTION = 25;

export function toWire({ key, zone, depth, flow, trace, span }: Hop): WireHop {
  const fragment: Fragment | undefined = trace;
  const parent = { fragment: fragment?.key, span };
  return { key, zone, depth, calls: flow.calls, probe: flow.probe, trace: trace && { id: trace.id, parent } };
}

export function fromWire({ key, zone, depth, calls, probe, trace }: WireHop): Hop {
  const fragment: Fragment | undefined = trace && { ...trace, key, spans: [] };
  return { key, zone, depth, flow: { probe, calls }, trace: fragment, span: -1 };
}

/** Carries each request to the Kubernetes Service that `nameFor` gives. */
export function httpCarrier(clock: Clock, nameFor: (service: string, hop: Hop) => string): Carrier {
  return (hop, service, route, body, travelMs, caller) => {
    const headers = { [HOP_HEADER]: JSON.stringify(toWire(hop)), [SERVICE_HEADER]: service };
    const path = `/${encodeURIComponent(Buffer.from(route).toString())}`;
    const send = (): Promise<void> =>
      post({ host: hostOf(nameFor(service, hop)), port: SERVICE_PORT, path, headers, body }).then(
        (response) => {
          hop.flow.calls += Number(response.headers[CALLS_HEADER] ?? 0);
          caller.receive(response.status, response.body);
        },
        (error: Error) => caller.receive(503, connectionError(error, service, SERVICE_PORT)),
      );
    clock.after(travelMs, () => clock.spawn(send));
  };
}

export interface Serving {
  serve(
    hop: WireHop,
    service: string,
    route: string,
    body: string,
    done: (calls: number, ...answer: Parameters<Receiver['receive']>) => void,
  ): void;
  /** The status for a GET, such as the kubelet's. */
  statusOf(path: string): number;
  draining(): boolean;
}

export function hopServer(serving: Serving): Server {
  let served = 0;
  return createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const { method, url = '/', headers } = request;
    if (method !== 'POST') return void response.writeHead(serving.statusOf(url)).end();
    const serve = (body: string): void => {
      const hop = JSON.parse(String(headers[HOP_HEADER])) as WireHop;
      serving.serve(
        hop,
        String(headers[SERVICE_HEADER]),
        decodeURIComponent(url.slice(1)),
        body,
        (calls, status, answer) => {
          if (++served % REQUESTS_PER_CONNECTION === 0 || serving.draining()) response.setHeader('connection', 'close');
          response.statusCode = status;
          response.setHeader(CALLS_HEADER, calls - hop.calls).end(answer);
        },
      );
    };
    bodyOf(request)
      .then(serve)
      .catch(() => response.writeHead(400).end());
  });
}
