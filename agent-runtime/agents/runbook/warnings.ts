import type { AlertView } from '../../agent.ts';

/** Below these values an alert is only a warning: a batch job, a backup, ordinary drift or congestion. */
const CRITICAL_FROM: Readonly<Record<string, number>> = {
  HighCpu: 0.95,
  HighMemory: 0.9,
  ClockSkew: 60,
  NetworkLatency: 100,
  DbDiskFilling: 0.95,
  CacheMemoryHigh: 0.95,
};

export function needsAction({ rule, value }: AlertView): boolean {
  return value >= (CRITICAL_FROM[rule] ?? -Infinity);
}
