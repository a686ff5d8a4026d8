import { randomUUID } from 'node:crypto';
import { bodyOf } from '../pods/http.ts';
import { CONTROL, type ControlApi, PROXY_PORT, TOKEN_HEADER } from '../pods/protocol.ts';
import { type Caller, callerOver, type Methods, RPC_PATH } from '../pods/rpc.ts';
import type { ClusterApi } from './api.ts';

export type Control = Caller<ControlApi>;

/** Calls the control pod through the API server's proxy, so the harness needs no other way into the cluster. */
export function controlClient<Api extends Methods<Api> = ControlApi>(
  api: ClusterApi,
  namespace: string,
  token: string,
  { idempotent = false, pod = CONTROL } = {},
): Caller<Api> {
  const path = `/api/v1/namespaces/${namespace}/pods/${pod}:${PROXY_PORT}/proxy${RPC_PATH}`;
  const post = async (body: string): Promise<string> => {
    const response = await api.send({ method: 'POST', path, headers: { [TOKEN_HEADER]: token }, body });
    const answer = await bodyOf(response);
    if (response.statusCode === 200) return answer;
    throw Object.assign(new Error(answer), { code: response.statusCode, headers: response.headers, body: answer });
  };
  return callerOver<Api>((call) => {
    const body = JSON.stringify({ ...call, id: idempotent ? undefined : randomUUID() });
    return api.request(`reach ${pod}`, () => post(body));
  });
}
