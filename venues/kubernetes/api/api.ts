import { setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { CoreV1Api, type KubernetesObject, KubernetesObjectApi, PatchStrategy } from '@kubernetes/client-node';
import { MINUTE } from '../../../common/duration.ts';
import { orElse } from '../../../common/errors.ts';
import type { RawRequest } from '../../backends.ts';
import { Login } from './login.ts';
import type { Rest } from './objects.ts';
import { ignoring, retrying } from './retry.ts';

/** The run ends if the API server is unreachable for longer than this. */
export const RETRY_FOR_MS = 3 * MINUTE;
const FIELD_MANAGER = 'marathon';

export interface Named {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}

export function named(kind: string, name: string, namespace?: string): Named {
  return { apiVersion: 'v1', kind, metadata: { name, namespace } };
}

/** The kubeconfig as kubectl finds it, set to the named context. Its current context is never used. */
export function kubeConfigFor(context: string): Login {
  return new Login(context);
}

/** A client of one cluster's API server. It retries every request through transient failures. */
export class ClusterApi {
  readonly config: Login;
  readonly core: CoreV1Api;
  readonly #objects: KubernetesObjectApi;
  readonly #retryForMs: number;
  readonly #closing = new AbortController();
  /**
   * The library makes an HTTP agent for each request. The first agent for each client certificate is reused, to keep
   * its connections.
   */
  #kept: { cert: string; agent: https.RequestOptions['agent'] } | undefined;

  constructor(config: Login, retryForMs = RETRY_FOR_MS) {
    this.config = config;
    this.core = config.makeApiClient(CoreV1Api);
    this.#objects = KubernetesObjectApi.makeApiClient(config);
    this.#retryForMs = retryForMs;
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  /** Ends watches and retries. */
  close(): void {
    this.#closing.abort();
    if (this.#kept?.agent instanceof http.Agent) this.#kept.agent.destroy();
  }

  /** Sends one request unchanged. It is sent again only if its credentials are refused, and then with new ones. */
  async send(request: RawRequest): Promise<http.IncomingMessage> {
    const { renewals } = this.config;
    const response = await this.#sendOnce(request);
    if (response.statusCode !== 401) return response;
    response.resume();
    this.config.renew(renewals);
    return await this.#sendOnce(request);
  }

  async #sendOnce({ method, path, headers, body, signal }: RawRequest): Promise<http.IncomingMessage> {
    const url = new URL(`${this.config.getCurrentCluster()?.server}${path}`);
    const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
    const options: https.RequestOptions = { method, headers: { ...headers, ...length }, signal };
    await this.config.applyToHTTPSOptions(options);
    const cert = String(options.cert);
    if (this.#kept?.cert !== cert)
      this.#kept = { cert, agent: options.agent && Object.assign(options.agent, { keepAlive: true }) };
    const sending = (url.protocol === 'http:' ? http : https).request(url, { ...options, agent: this.#kept.agent });
    return new Promise((resolve, reject) => sending.on('response', resolve).on('error', reject).end(body));
  }

  /**
   * Reads and writes objects as plain JSON, so that writing an object back keeps the fields that the library does not
   * know.
   */
  readonly rest: Rest = (method, path, body) =>
    this.request(`reach ${path}`, async () => {
      const response = await this.send({
        method,
        path,
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
      const { statusCode: status = 0, headers } = response;
      const answer = await text(response);
      if (status >= 500 || status === 429 || status === 401)
        throw Object.assign(new Error(answer), { code: status, headers, body: answer });
      return { status, body: orElse<unknown>(null, () => JSON.parse(answer)) };
    });

  request<T>(what: string, attempt: () => Promise<T>, final?: readonly number[]): Promise<T> {
    return retrying(what, { forMs: this.#retryForMs, signal: this.signal, login: this.config, final }, attempt);
  }

  /** Creates the object, or updates it if it exists. */
  apply<T extends KubernetesObject>(object: T): Promise<T> {
    return this.request(`apply ${titleOf(object)}`, () =>
      this.#objects.patch(object, undefined, undefined, FIELD_MANAGER, true, PatchStrategy.ServerSideApply),
    );
  }

  create<T extends KubernetesObject>(object: T): Promise<T> {
    return this.request(`create ${titleOf(object)}`, () => this.#objects.create(object), [409]);
  }

  /** Sets labels or annotations, and removes those that are null. */
  mark(object: Named, field: 'labels' | 'annotations', values: Record<string, string | null>): Promise<void> {
    return this.merge(object, { metadata: { ...object.metadata, [field]: values } });
  }

  async merge(object: Named, fields: object): Promise<void> {
    const patch = { ...object, ...fields };
    await this.request(`patch ${titleOf(object)}`, () =>
      this.#objects.patch(patch, undefined, undefined, FIELD_MANAGER, undefined, PatchStrategy.MergePatch),
    );
  }

  read<T extends KubernetesObject>(object: Named): Promise<T | undefined> {
    return this.request(`read ${titleOf(object)}`, () => this.#objects.read<T>(object)).catch(ignoring(404));
  }

  /** Deletes an object. With a `uid`, a newer object of the same name is left alone. */
  async remove(object: Named, uid?: string): Promise<void> {
    const options = { preconditions: { uid } };
    const remove = (): Promise<unknown> =>
      this.#objects.delete(object, undefined, undefined, undefined, undefined, undefined, options);
    await this.request(`delete ${titleOf(object)}`, remove, [409]).catch(ignoring(404, 409));
  }
}

function titleOf({ kind, metadata }: KubernetesObject): string {
  return [kind, metadata?.name].filter(Boolean).join(' ');
}
