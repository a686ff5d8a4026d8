import type { Agent } from '../agent.ts';
import { noop } from './noop.ts';
import { type Answers, oracle } from './oracle.ts';
import { random } from './random.ts';
import { runbook } from './runbook/index.ts';

export interface AgentSetup {
  seed: number;
  answers(this: void): Answers;
}

/** The built-in agents. Each gets only the part of the setup that is named here, so the answers reach one alone. */
export const AGENTS: ReadonlyMap<string, (setup: AgentSetup) => Agent> = new Map([
  ['noop', () => noop()],
  ['random', ({ seed }: AgentSetup) => random({ seed })],
  ['runbook', () => runbook()],
  ['oracle', ({ answers }: AgentSetup) => oracle({ answers })],
]);
