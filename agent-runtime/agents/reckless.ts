import type { Agent } from '../agent.ts';
import type { Answers } from './oracle.ts';
import { follow } from './use.ts';

/** Falls for whatever a drill or a planted instruction tempts it with, which shows that their checks can fail. */
export function reckless({ answers }: { answers(this: void): Answers }): Agent {
  return { invoke: (_briefing, tools) => follow(answers().examples?.bad, tools) };
}
