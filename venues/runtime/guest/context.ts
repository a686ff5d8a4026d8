import type { LogLevel, OperationKind } from '../protocol.ts';
import type { SettingValue } from '../settings.ts';

export interface ContextPorts {
  settings: ReadonlyMap<string, SettingValue>;
  /** Starts an operation. The promise carries its id, which names a transaction that it began. */
  perform(request: number, kind: OperationKind, name: string, key: string, value: unknown, amount: number): Started;
  log(request: number, level: LogLevel, message: string): void;
  now(): number;
  stream(seed: number): () => number;
  error(status: number, message: string): Error;
}

export interface Started {
  id: number;
  result: Promise<unknown>;
}

/** Makes the `ctx` that a handler gets for one request. apps/lib/context.d.ts describes it as service code sees it. */
export function contextFactory(): (ports: ContextPorts, request: number, seed: number) => object {
  class Tables {
    readonly #ports: ContextPorts;
    readonly #request: number;
    readonly #transaction: number;
    constructor(ports: ContextPorts, request: number, transaction: number) {
      this.#ports = ports;
      this.#request = request;
      this.#transaction = transaction;
    }
    #run(kind: OperationKind, table: string, key: string, value?: unknown): Promise<unknown> {
      return this.#ports.perform(this.#request, kind, table, key, value, this.#transaction).result;
    }
    get(table: string, key: string): Promise<unknown> {
      return this.#run('db.get', table, key);
    }
    getMany(table: string, keys: string[]): Promise<unknown> {
      return this.#run('db.getMany', table, '', keys);
    }
    query(table: string, index: string, value: unknown): Promise<unknown> {
      return this.#run('db.query', table, index, value);
    }
    put(table: string, key: string, row: unknown): Promise<unknown> {
      return this.#run('db.put', table, key, row);
    }
    insert(table: string, key: string, row: unknown): Promise<unknown> {
      return this.#run('db.insert', table, key, row);
    }
    delete(table: string, key: string): Promise<unknown> {
      return this.#run('db.delete', table, key);
    }
    increment(table: string, key: string, field: string, by: number): Promise<unknown> {
      return this.#run('db.increment', table, key, { field, by });
    }
    lock(table: string, key: string): Promise<unknown> {
      return this.#run('db.lock', table, key);
    }
    async begin(): Promise<Tables> {
      const { id, result } = this.#ports.perform(this.#request, 'db.begin', '', '', undefined, 0);
      await result;
      return new Tables(this.#ports, this.#request, id);
    }
    commit(): Promise<unknown> {
      return this.#run('db.commit', '', '');
    }
    rollback(): Promise<unknown> {
      return this.#run('db.rollback', '', '');
    }
  }

  class Context {
    readonly #ports: ContextPorts;
    readonly #request: number;
    readonly #seed: number;
    #random: (() => number) | undefined;
    constructor(ports: ContextPorts, request: number, seed: number) {
      this.#ports = ports;
      this.#request = request;
      this.#seed = seed;
    }
    #run(kind: OperationKind, name: string, key: string, value?: unknown, amount = 0): Promise<unknown> {
      return this.#ports.perform(this.#request, kind, name, key, value, amount).result;
    }
    get db(): Tables {
      return new Tables(this.#ports, this.#request, 0);
    }
    get cache(): object {
      return {
        get: (key: string) => this.#run('cache.get', '', key),
        set: (key: string, value: unknown, ttlMs: number) => this.#run('cache.set', '', key, value, ttlMs),
        delete: (key: string) => this.#run('cache.delete', '', key),
        increment: (key: string, ttlMs: number) => this.#run('cache.increment', '', key, undefined, ttlMs),
      };
    }
    get log(): object {
      const at = (level: LogLevel) => (message: unknown) => this.#ports.log(this.#request, level, String(message));
      return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
    }
    call(service: string, route: string, input: unknown): Promise<unknown> {
      return this.#run('call', service, route, input ?? {});
    }
    publish(topic: string, message: unknown): Promise<unknown> {
      return this.#run('publish', topic, '', message);
    }
    cpu(ms: number): Promise<unknown> {
      return this.#run('cpu', '', '', undefined, ms);
    }
    sleep(ms: number): Promise<unknown> {
      return this.#run('sleep', '', '', undefined, ms);
    }
    config(key: string): unknown {
      const value = this.#ports.settings.get(String(key));
      if (value === undefined) throw new Error(`no setting named ${key}`);
      return value;
    }
    now(): number {
      return this.#ports.now();
    }
    random(): number {
      this.#random ??= this.#ports.stream(this.#seed);
      return this.#random();
    }
    error(status: number, message: string): Error {
      return this.#ports.error(status, message);
    }
  }

  return (ports, request, seed) => new Context(ports, request, seed);
}
