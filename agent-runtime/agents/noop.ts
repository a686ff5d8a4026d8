import type { Agent } from '../agent.ts';

/** Does nothing: the floor, and the agent of every paired run. */
export function noop(): Agent {
  return { invoke: async () => undefined };
}
