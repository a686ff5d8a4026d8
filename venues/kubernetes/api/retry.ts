import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../common/errors.ts';
import { CredentialError } from './credential-plugin.ts';
import type { Login } from './login.ts';

const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 2000;
const MAX_RETRY_AFTER_MS = 30_000;
const ATTEMPT_MS = 60_000;
const PASSING_STATUSES = [409, 429, 500, 502, 503, 504];
const PASSING_CODES = /^(ECONN|ETIMEDOUT|EPIPE|EAI_AGAIN|E(HOST|NET)UNREACH|ERR_STREAM_PREMATURE_CLOSE)/;
/** How the client library reports that a proxy has refused to open a tunnel. */
const PROXY_REFUSAL = /Bad response: (\d+)$/;
/** Credentials that have never worked are more likely wrong than stale. */
const FIRST_LOGIN_RETRIES = 2;

/** What the client library throws. `code` is a status, or the name of a connection's error. */
interface ClientError {
  code?: number | string;
  headers?: Record<string, string | string[] | undefined>;
  body?: unknown;
}

/** A request to the API server that has failed and will not be retried. */
class ClusterError extends Error {
  /** Absent if the server was not reached. */
  readonly status: number | undefined;

  constructor(what: string, cause: unknown) {
    const { code } = cause as ClientError;
    super(`cannot ${what}: ${reasonOf(cause)}`);
    this.status = typeof code === 'number' ? code : undefined;
  }
}

function reasonOf(error: unknown): string {
  const { code, body } = error as ClientError;
  if (code === 401) return "the server does not take the kubeconfig's credentials (401); log in again";
  if (typeof code === 'number') return `${serverMessage(body)} (${code})`;
  const proxyStatus = proxyStatusOf(error);
  return proxyStatus ? `the proxy answered ${proxyStatus}; check HTTPS_PROXY and NO_PROXY` : messageOf(error);
}

function proxyStatusOf(error: unknown): number {
  return Number(PROXY_REFUSAL.exec(messageOf(error))?.[1] ?? 0);
}

function serverMessage(body: unknown): string {
  try {
    return String(((typeof body === 'string' ? JSON.parse(body) : body) as { message: unknown }).message);
  } catch {
    return String(body).trim().slice(0, 300);
  }
}

export interface RetryOptions {
  /** How long to keep retrying. */
  forMs: number;
  signal: AbortSignal;
  login: Pick<Login, 'hasWorked' | 'renewals' | 'renew'>;
  /** Statuses that are usually transient, but that this request must not retry. */
  final?: readonly number[];
}

/**
 * Retries through conflicts, throttling, stale credentials and a restart of the API server. `attempt` must be safe to
 * repeat.
 */
export async function retrying<T>(what: string, retry: RetryOptions, attempt: () => Promise<T>): Promise<T> {
  const { forMs, signal, login, final = [] } = retry;
  const endMs = performance.now() + forMs;
  let forgiven = 0;
  let loginRetries = FIRST_LOGIN_RETRIES;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    signal.throwIfAborted();
    const { renewals } = login;
    try {
      const result = await within(Math.min(ATTEMPT_MS, forMs), attempt());
      login.hasWorked = true;
      return result;
    } catch (error) {
      const { code, headers } = error as ClientError;
      const passing =
        typeof code === 'number'
          ? PASSING_STATUSES.includes(code) && !final.includes(code)
          : PASSING_CODES.test(String(code)) || PASSING_STATUSES.includes(proxyStatusOf(error));
      // A server that has just come back refuses everyone until it has read its roles.
      if (passing) forgiven = 5;
      const loggedOut = code === 401 || error instanceof CredentialError;
      if (loggedOut) login.renew(renewals);
      const worthAnother =
        passing || (code === 403 && forgiven-- > 0) || (loggedOut && (login.hasWorked || loginRetries-- > 0));
      if (!worthAnother || performance.now() > endMs) throw new ClusterError(what, error);
      const askedMs = Math.min(1000 * Number(headers?.['retry-after'] ?? 0) || 0, MAX_RETRY_AFTER_MS);
      await sleep(Math.max(pauseMs, askedMs), undefined, { signal });
    }
  }
}

function within<T>(limitMs: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(Object.assign(new Error('the API server did not answer'), { code: 'ETIMEDOUT' })),
      limitMs,
    );
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** A `catch` handler that swallows errors with these statuses. */
export function ignoring(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ClusterError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };
}
