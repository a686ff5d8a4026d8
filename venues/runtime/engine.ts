import type { Source } from '../venue.ts';
import type { Guest, GuestOptions, Host, TestResult } from './protocol.ts';

/** Runs service code. */
export interface Engine {
  /** Rejects with a `GuestFailure` if the code cannot be loaded. */
  serve(files: Source['files'], options: GuestOptions, host: FailingHost): Promise<Guest>;
  test(files: Source['files'], path: string): Promise<TestResult[]>;
}

export interface FailingHost extends Host {
  /** The guest had to be stopped, and will do nothing more. */
  failed(failure: GuestFailure): void;
}

export class GuestFailure extends Error {
  readonly kind: 'crashed' | 'unresponsive' | 'out-of-memory';

  constructor(kind: GuestFailure['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Picks the engine for some source. */
export type EngineFor = (source: Pick<Source, 'trusted'>) => Engine;
