import { randomUUID } from 'node:crypto';
import http from 'node:http';
import https from 'node:https';
import { bodyOf } from '../pods/http.ts';
import { ADMIN_PORT, CONTROL, type ControlApi, TOKEN_HEADER } from '../pods/protocol.ts';
import { type Caller, callerOver, type Methods, RPC_PATH } from '../pods/rpc.ts';
import type { ClusterApi } from './api.ts';

export type Control = Caller<ControlApi>;

/** Calls the control pod through the API server's proxy, so the harness needs no other way into the cluster. */
export function controlClient<Api extends Methods<Api> = ControlApi>(
  api: ClusterApi,
  namespace: string,
  token: string,
  idempotent = false,
): Caller<Api> {
  const server = api.config.getCurrentCluster()?.server;
  const url = new URL(`${server}/api/v1/namespaces/${namespace}/pods/${CONTROL}:${ADMIN_PORT}/proxy${RPC_PATH}`);
  // The library makes an agent for each request. The first for each client certificate is kept, with its connections.
  let kept: { cert: string; agent: https.RequestOptions['agent'] } | undefined;
  api.signal.addEventListener('abort', () => kept?.agent instanceof http.Agent && kept.agent.destroy());

  const post = async (body: string): Promise<string> => {
    const options: https.RequestOptions = { method: 'POST', headers: { [TOKEN_HEADER]: token } };
    await api.config.applyToHTTPSOptions(options);
    const cert = String(options.cert);
    if (kept?.cert !== cert) kept = { cert, agent: options.agent && Object.assign(options.agent, { keepAlive: true }) };
    const sending = (url.protocol === 'http:' ? http : https).request(url, { ...options, agent: kept.agent });
    const response = await new Promise<http.IncomingMessage>((resolve, reject) =>
      sending.on('response', resolve).on('error', reject).end(body),
    );
    const answer = await bodyOf(response);
    if (response.statusCode === 200) return answer;
    throw Object.assign(new Error(answer), { code: response.statusCode, headers: response.headers, body: answer });
  };
  return callerOver<Api>((call) => {
    const body = JSON.stringify({ ...call, id: idempotent ? undefined : randomUUID() });
    return api.request(`reach ${CONTROL}`, () => post(body));
  });
}
