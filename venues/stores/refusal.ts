import type { Store } from '../application.ts';
import type { RuntimeDeps } from '../runtime/deps.ts';
import type { Hop } from '../runtime/hop.ts';
import { COLUMN, type Counter } from '../telemetry/metric-names.ts';

/** A store's error message, and the metric that counts such errors. */
export interface Refusal {
  message: string;
  counter?: Counter | undefined;
}

/** Counts a user's operation in its store's metrics. */
export function countOperation(
  { metrics }: RuntimeDeps,
  store: Store,
  hop: Hop,
  tookMs: number,
  result: string | Refusal,
): void {
  if (hop.flow.probe) return;
  const series = metrics.in(store, hop.zone);
  series.add(COLUMN.requests);
  series.addLatency(tookMs);
  if (typeof result === 'string') return;
  series.add(COLUMN.errors);
  if (result.counter) series.add(COLUMN[result.counter]);
}
