import type { Guest, GuestOptions, Host } from '../protocol.ts';
import type { ContextPorts } from './context.ts';
import type { GuestHelpers } from './helpers.ts';
import type { Realm } from './realm.ts';

interface Pending {
  id: number;
  result: Promise<unknown>;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** Loads a service and serves requests with it. Every function that its entry module exports is a route. */
export function serve(parts: GuestHelpers, realm: Realm, options: GuestOptions, host: Host): Guest {
  const pending = new parts.OpenList<Pending>();
  let lastOperation = 0;
  let resolve: Pending['resolve'];
  let reject: Pending['reject'];
  const keepResolvers = (yes: Pending['resolve'], no: Pending['reject']): void => {
    resolve = yes;
    reject = no;
  };

  const contextFor = parts.contextFactory();
  const ports: ContextPorts = {
    settings: new Map(Object.entries(options.settings)),
    now: () => Math.floor(realm.time.nowMs),
    stream: (seed) => realm.stream(seed),
    error: parts.statusError,
    log: (request, level, message) => host.log(request, level, message),
    perform(request, kind, name, key, value, amount) {
      const id = ++lastOperation;
      const body = value === undefined ? 'null' : (JSON.stringify(value) ?? 'null');
      const result = new Promise<unknown>(keepResolvers);
      pending.add({ id, result, resolve, reject });
      host.perform({ id, request, kind, name: String(name), key: String(key), body, amount: Number(amount) || 0 });
      return { id, result };
    },
  };

  const routes = realm.load(options.entry);
  const loadedBytes = parts.measure(realm.topLevelVariables());

  const fail = (request: number, error: unknown): void => {
    const status = error instanceof Error && 'status' in error ? Number(error.status) : 0;
    if (error instanceof Error && status >= 400 && status <= 599)
      host.finish(request, Math.floor(status), error.message);
    else host.finish(request, 500, parts.describeError(error));
  };

  const respond = async (request: number, route: string, body: string, seed: number): Promise<void> => {
    const handler = routes[route] as ((context: object, input: unknown) => unknown) | undefined;
    if (typeof handler !== 'function') return host.finish(request, 404, `Cannot POST /${route}`);
    try {
      const answer = await handler(contextFor(ports, request, seed), JSON.parse(body));
      host.finish(request, 200, JSON.stringify(answer) ?? 'null');
    } catch (error) {
      fail(request, error);
    }
  };

  return {
    handle(request, route, body, seed, nowMs) {
      realm.time.nowMs = nowMs;
      void respond(request, route, body, seed);
    },
    settle(operation, status, body, nowMs) {
      realm.time.nowMs = nowMs;
      const waiting = pending.take(operation);
      if (!waiting) return;
      if (status === 200) return waiting.resolve(body === 'null' ? null : JSON.parse(body));
      // Code that forgot to await this operation loses the error; the process does not.
      waiting.result.catch(() => undefined);
      waiting.reject(parts.statusError(status, body));
    },
    retainedBytes: () => Math.max(0, parts.measure(realm.topLevelVariables()) - loadedBytes),
  };
}
