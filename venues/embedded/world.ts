import type { Clock } from '../../common/clock.ts';
import type { Application } from '../application.ts';
import type { EngineFor } from '../runtime/engine.ts';
import type { MetricStore } from '../telemetry/metrics.ts';
import type { Mesh } from './mesh.ts';
import type { Cache } from './stores/cache.ts';
import type { Database } from './stores/database.ts';
import type { Queue } from './stores/queue.ts';

/** A pod's wall clock at the start of a run. It is fixed, so that no real date reaches the evidence. */
export const EPOCH_MS = Date.UTC(2030, 0, 7, 9);

/** What every part of the embedded venue is built on. */
export interface Ground {
  readonly clock: Clock;
  readonly application: Application;
  readonly metrics: MetricStore;
}

/** Everything that a running container can reach. */
export interface World extends Ground {
  readonly engineFor: EngineFor;
  readonly mesh: Mesh;
  readonly db: Database;
  readonly cache: Cache;
  readonly queue: Queue;
}
