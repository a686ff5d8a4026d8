import type { IncomingMessage, ServerResponse } from 'node:http';
import { boundedCache } from '../../../common/collections.ts';
import { messageOf } from '../../../common/errors.ts';
import { sameToken } from '../../../common/http.ts';
import { StoreCommandError } from '../../venue.ts';
import { variable } from './environment.ts';
import { bodyOf, post } from './http.ts';
import { ADMIN_PORT, TOKEN_HEADER } from './protocol.ts';

/** Calls between our own processes: JSON over HTTP, behind the run's token. */

export const RPC_PATH = '/rpc';
const ANSWERS_KEPT = 300;

type Method = (...args: never[]) => Promise<unknown>;
export type Methods<Api> = { [Name in keyof Api]: Method };

export interface Call {
  method: string;
  args: unknown[];
  /** A call that is sent again with the same id is answered again, and not carried out twice. */
  id?: string;
}

type Outcome = { result?: unknown } | { error: string; refused: boolean };

export type Caller<Api extends Methods<Api>> = <Name extends keyof Api & string>(
  method: Name,
  ...args: Parameters<Api[Name]>
) => Promise<Awaited<ReturnType<Api[Name]>>>;

/** `send` delivers a call, and resolves with the body of its answer. */
export function callerOver<Api extends Methods<Api>>(send: (call: Call) => Promise<string>): Caller<Api> {
  const call = async (method: string, ...args: unknown[]): Promise<unknown> => {
    const outcome = JSON.parse(await send({ method, args })) as Outcome;
    if ('error' in outcome) throw new (outcome.refused ? StoreCommandError : Error)(outcome.error);
    return outcome.result;
  };
  return call as Caller<Api>;
}

/** Calls another pod, from a pod. */
export function peer<Api extends Methods<Api>>(host: string): Caller<Api> {
  const headers = { [TOKEN_HEADER]: variable('TOKEN') };
  return callerOver<Api>(
    async (call) => (await post({ host, port: ADMIN_PORT, path: RPC_PATH, headers, body: JSON.stringify(call) })).body,
  );
}

export function rpcHandler<Api extends Methods<Api>>(
  api: Api,
): (request: IncomingMessage, response: ServerResponse) => void {
  const token = variable('TOKEN');
  const answered = boundedCache<Promise<Outcome>>(ANSWERS_KEPT);
  const carryOut = async ({ method, args }: Call): Promise<Outcome> => {
    try {
      return { result: await api[method as keyof Api](...(args as never[])) };
    } catch (error) {
      return { error: messageOf(error), refused: error instanceof StoreCommandError };
    }
  };
  const answer = async (request: IncomingMessage): Promise<Outcome> => {
    const call = JSON.parse(await bodyOf(request)) as Call;
    return call.id === undefined ? carryOut(call) : answered(call.id, () => carryOut(call));
  };
  return (request, response) => {
    if (!sameToken(String(request.headers[TOKEN_HEADER]), token)) return void response.writeHead(403).end();
    answer(request).then(
      (outcome) => response.setHeader('content-type', 'application/json').end(JSON.stringify(outcome)),
      () => response.destroy(),
    );
  };
}
