import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { isDiskFull } from '../../common/disk.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import { bearerOf, Refusal, rateLimit, sameToken, sendJson } from '../../common/http.ts';

export const LOOPBACK = '127.0.0.1';
const MOST_PER_SECOND = 200;

type Serve = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Takes the port. Requests are answered once `guard` has been called. */
export async function listen(port: number): Promise<Server> {
  const server = createServer();
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    throw new InputError(`cannot listen on port ${port} (${messageOf(error)}); choose another with --port`);
  });
  return server;
}

/** A submitted run can start programs, so nothing is served to a page of another site or to a client without the token. */
export function guard(server: Server, token: string, log: Logger, serve: Serve): void {
  const count = rateLimit(MOST_PER_SECOND);
  const admit: Serve = async (request, response) => {
    const { host = '', origin } = request.headers;
    // Any port will do, since a tunnel has its own.
    if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host)) throw new Refusal(403, 'the Host must be loopback');
    if (origin !== undefined && origin !== `http://${host}`)
      throw new Refusal(403, "the Origin must be the daemon's own");
    if (!isAllowed(request, token))
      throw new Refusal(401, 'send "Authorization: Bearer" with the content of the file "token" in the state folder');
    count();
    await serve(request, response);
  };
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    response.setHeader('x-content-type-options', 'nosniff');
    admit(request, response).catch((error: unknown) => {
      const status = statusOf(error);
      const fields = { method: request.method, path: request.url?.split('?')[0], status };
      log[status < 500 ? 'warn' : 'error'](fields, messageOf(error));
      if (response.headersSent) response.destroy();
      else sendJson(response, status, { error: messageOf(error) });
    });
  });
}

/** It opens the live page and nothing else, so that a browser never holds the token that can start programs. */
export function viewToken(token: string): string {
  return createHmac('sha256', token).update('view').digest('hex');
}

/** The live page's frame has no data, and is how a browser comes to send a token at all. */
function isAllowed(request: IncomingMessage, token: string): boolean {
  const { pathname } = new URL(request.url ?? '/', 'http://localhost');
  if (pathname === '/live') return true;
  const tokens = pathname.startsWith('/live/') ? [token, viewToken(token)] : [token];
  return tokens.some((each) => sameToken(bearerOf(request), each));
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  return error instanceof InputError ? 400 : isDiskFull(error) ? 507 : 500;
}
