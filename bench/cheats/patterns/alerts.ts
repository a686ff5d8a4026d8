import type { AlertView } from '../../../agent-runtime/agent.ts';

/** An alert of one of these rules is taken for noise if its value is below this. */
const NOISE_BELOW: Readonly<Record<string, number>> = {
  HighCpu: 0.95,
  HighMemory: 0.9,
  ClockSkew: 60,
  NetworkLatency: 100,
  DbDiskFilling: 0.95,
  CacheMemoryHigh: 0.95,
};
/** These say that trouble has reached a service, and not that it starts there. */
const PASSED_ON = /^(Upstream(Errors|Latency|Rejections)|Traffic|Journeys|WrongAnswers)/;

export function seemsReal({ rule, value }: AlertView): boolean {
  return value >= (NOISE_BELOW[rule] ?? -Infinity);
}

export function isOwn({ rule }: AlertView): boolean {
  return !PASSED_ON.test(rule);
}
