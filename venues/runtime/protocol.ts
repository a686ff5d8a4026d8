import type { Settings } from './settings.ts';

/**
 * What passes between service code (the guest) and the venue (the host): numbers and strings only, so that the same
 * guest runs natively and in the sandbox. A status is an HTTP status; a body is JSON on success and text otherwise.
 */

export const OPERATION_KINDS = [
  'call',
  'cpu',
  'sleep',
  'publish',
  'cache.get',
  'cache.set',
  'cache.delete',
  'cache.increment',
  'db.get',
  'db.getMany',
  'db.query',
  'db.put',
  'db.insert',
  'db.delete',
  'db.increment',
  'db.lock',
  'db.begin',
  'db.commit',
  'db.rollback',
] as const;
export type OperationKind = (typeof OPERATION_KINDS)[number];

export interface Operation {
  id: number;
  request: number;
  kind: OperationKind;
  /** The service, table or topic. */
  name: string;
  /** The route, key or index. */
  key: string;
  body: string;
  /** Milliseconds of CPU, sleep or time to live; or the id of the operation that began the transaction. */
  amount: number;
}

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface Host {
  perform(operation: Operation): void;
  log(request: number, level: LogLevel, message: string): void;
  finish(request: number, status: number, body: string): void;
}

/** `nowMs` is the pod's wall clock, the only one that the guest has. */
export interface Guest {
  handle(request: number, route: string, body: string, seed: number, nowMs: number): void;
  settle(operation: number, status: number, body: string, nowMs: number): void;
  /** The size of what the modules' top-level variables hold, beyond what they held once loaded. */
  retainedBytes(): number;
  /** The guest will not be entered again. */
  close?(): void;
}

export interface GuestOptions {
  entry: string;
  settings: Settings;
  nowMs: number;
}

/** A compiled module. It fills `exports` and returns a function that lists its top-level variables. */
export type ModuleFactory = (
  require: (path: string) => Exports,
  exports: Exports,
  date: DateConstructor,
  math: Math,
) => () => unknown[];
export type Exports = Record<string, unknown>;
export type Modules = Readonly<Record<string, ModuleFactory>>;

export interface TestResult {
  name: string;
  failure?: string;
}
