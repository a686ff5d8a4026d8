/**
 * What a service can do. Every function that a service's index.js exports is a route: it gets this context and the
 * request's body, and returns the answer. Top-level variables live as long as the pod, and count against its memory.
 * There is nothing else: no Node.js API, no timers, no network.
 */
export interface Context<Api, Tables, Topics> {
  /** Rejects with an error that has a `status`: the other service's own if it refused (4xx), else 502. */
  call<Service extends keyof Api, Route extends keyof Api[Service]>(
    service: Service,
    route: Route,
    input: InputOf<Api[Service][Route]>,
  ): Promise<AnswerOf<Api[Service][Route]>>;
  /** The service's own tables. Each statement borrows a connection from the pod's pool. */
  db: Statements<Tables> & {
    /** Keeps a connection until `commit` or `rollback`. */
    begin(): Promise<Transaction<Tables>>;
  };
  cache: {
    get<Value>(key: string): Promise<Value | null>;
    set(key: string, value: unknown, ttlMs: number): Promise<void>;
    delete(key: string): Promise<void>;
    increment(key: string, ttlMs: number): Promise<number>;
  };
  /** Each subscriber gets the message as a request, and acknowledges it by succeeding. */
  publish<Topic extends keyof Topics>(topic: Topic, message: Topics[Topic]): Promise<void>;
  /** A value from the service's config.yaml, or from the zone's file where that has one. */
  config<Value extends string | number | boolean = number>(key: string): Value;
  log: Record<'debug' | 'info' | 'warn' | 'error', (message: string) => void>;
  /** Spends CPU time, as the rendering, hashing or ranking of a full-sized service would. */
  cpu(ms: number): Promise<void>;
  sleep(ms: number): Promise<void>;
  now(): number;
  random(): number;
  /** An error that, when thrown, answers the request with this status. Any other error answers 500. */
  error(status: number, message: string): Error;
}

export interface Statements<Tables> {
  get<T extends keyof Tables>(table: T, key: string): Promise<Tables[T] | null>;
  getMany<T extends keyof Tables>(table: T, keys: string[]): Promise<(Tables[T] | null)[]>;
  /** The rows whose indexed field has this value, in the order of their keys. */
  query<T extends keyof Tables>(table: T, index: keyof Tables[T], value: string): Promise<Tables[T][]>;
  put<T extends keyof Tables>(table: T, key: string, row: Tables[T]): Promise<void>;
  /** Resolves with false, and changes nothing, if the key is taken. */
  insert<T extends keyof Tables>(table: T, key: string, row: Tables[T]): Promise<boolean>;
  delete(table: keyof Tables, key: string): Promise<void>;
  /** Adds to an integer field, making the row if need be, and resolves with the new value. */
  increment<T extends keyof Tables>(table: T, key: string, field: keyof Tables[T], by: number): Promise<number>;
}

export interface Transaction<Tables> extends Statements<Tables> {
  /** Reads a row and keeps other writers from it until the transaction ends. */
  lock<T extends keyof Tables>(table: T, key: string): Promise<Tables[T] | null>;
  commit(): Promise<void>;
  /** Does nothing once the transaction has ended. */
  rollback(): Promise<void>;
}

export type InputOf<Route> = Route extends (input: infer Input) => unknown ? Input : never;
export type AnswerOf<Route> = Route extends (input: never) => infer Answer ? Answer : never;
