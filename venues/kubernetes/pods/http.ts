import { Agent, type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';

/** Longer than any timeout that a service can set. It frees the connections to a pod that never answers. */
const SILENCE_MS = 35_000;
/** Servers keep an idle connection for longer than clients do, so that it is always the client that closes it. */
export const KEEP_ALIVE_MS = 2 * SILENCE_MS;

const agent = new Agent({ keepAlive: true, timeout: SILENCE_MS });

export interface Post {
  host: string;
  port: number;
  path: string;
  headers: OutgoingHttpHeaders;
  body: string;
}

export interface Response {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

export function bodyOf(message: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    let body = '';
    message.setEncoding('utf8');
    message.on('data', (piece: string) => (body += piece));
    message.once('end', () => resolve(body)).once('error', reject);
  });
}

export function post(what: Post): Promise<Response> {
  const { body, ...options } = what;
  return new Promise((resolve, reject) => {
    const sending = request({ ...options, method: 'POST', agent }, (response) => {
      const { statusCode: status = 0, headers } = response;
      bodyOf(response).then((answer) => resolve({ status, headers, body: answer }), reject);
    });
    sending.once('timeout', () => sending.destroy(new Error('the connection went silent')));
    sending.on('error', (error: NodeJS.ErrnoException) => {
      // The other end may have closed a kept connection just as it was used again.
      if (sending.reusedSocket && error.code === 'ECONNRESET') resolve(post(what));
      else reject(error);
    });
    sending.end(body);
  });
}
