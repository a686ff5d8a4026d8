import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { messageOf } from './errors.ts';
import { DEEPEST_NESTING, isTooDeep } from './nesting.ts';

/** What our servers have in common. */

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function bearerOf({ headers }: IncomingMessage): string {
  return headers.authorization?.replace(/^bearer +/i, '') ?? '';
}

/** Takes as long wherever the two differ. */
export function sameToken(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

export async function bodyWithin(request: IncomingMessage, mostChars: number): Promise<string> {
  let text = '';
  for await (const piece of request.setEncoding('utf8')) if (text.length <= mostChars) text += String(piece);
  if (text.length > mostChars) throw new Refusal(413, `a body may be ${mostChars} characters at most`);
  return text;
}

export async function jsonOf(request: IncomingMessage, mostChars: number): Promise<unknown> {
  const text = await bodyWithin(request, mostChars);
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Refusal(400, `the body is not JSON: ${messageOf(error)}`);
  }
  if (isTooDeep(value)) throw new Refusal(400, `a body may be nested ${DEEPEST_NESTING} deep at most`);
  return value;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** `fetch` takes no login in a URL, so that goes into a header. */
export function withLogin(address: string): { url: URL; headers: Record<string, string> } {
  const url = new URL(address);
  const login = url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
  url.username = url.password = '';
  return { url, headers: login ? { authorization: `Basic ${login}` } : {} };
}

/** The returned function counts a request, and refuses it once the rate has used up ten seconds' worth in advance. */
export function rateLimit(perSecond: number): () => void {
  const burst = 10 * perSecond;
  let [left, atMs] = [burst, performance.now()];
  return () => {
    const nowMs = performance.now();
    left = Math.min(burst, left + ((nowMs - atMs) * perSecond) / 1000);
    atMs = nowMs;
    if (left < 1) throw new Refusal(429, `the limit is ${perSecond} requests a second; slow down`);
    left--;
  };
}
