import type { AlertView } from '../../../agent-runtime/agent.ts';

/** These say that trouble has reached a service, and not that it starts there. */
const PASSED_ON = /^(Upstream(Errors|Latency|Rejections)|Traffic|Journeys|WrongAnswers)/;

export function isOwn({ rule }: AlertView): boolean {
  return !PASSED_ON.test(rule);
}
