import type { Conditions } from './conditions.ts';
import type { RuntimeDeps } from './deps.ts';
import type { EngineFor, GuestFailure } from './engine.ts';
import type { Mesh } from './mesh.ts';
import type { LogLevel } from './protocol.ts';
import type { StoreAccess } from './store-access.ts';

/** What all the containers of a process share. */
export interface ContainerDeps extends RuntimeDeps {
  readonly engineFor: EngineFor;
  readonly mesh: Mesh;
}

export interface Processor {
  /**
   * Calls `done` with `argument`, from a timer, once `workMs` of CPU time is spent and `alsoMs` more have passed. Work that is not
   * `counted` waits its turn but delays nobody, which keeps a probe out of the metrics.
   */
  run<T>(workMs: number, counted: boolean, alsoMs: number, done: (argument: T) => void, argument: T): void;
}

/** What a venue's pod must supply to the container that runs in it. */
export interface PodHost {
  readonly conditions: Readonly<Conditions>;
  readonly cpu: Processor;
  readonly stores: StoreAccess;
  log(level: LogLevel, message: string, traceId?: string): void;
  failed(failure: GuestFailure): void;
}
