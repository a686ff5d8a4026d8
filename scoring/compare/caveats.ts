import { groupBy } from '../../common/collections.ts';
import type { Run } from './runs.ts';

/** The label, agent and model of a run, as far as it has them. */
export function agentNameOf({ place: { label, agent, model } }: Run): string {
  const name = [agent, model].filter(Boolean).join(' ');
  return label ? `${label} (${name})` : name;
}

/** A warning for each agent that ran outside a sandbox, and for each whose cost is its own word. */
export function agentWarnings(runs: readonly Run[]): string[] {
  return [...groupBy(runs, agentNameOf)].flatMap(([name, all]) => {
    const open = all.filter(({ result }) => result.isolation === 'none').length;
    const where = all.length === 1 ? 'its run' : `${open} of its ${all.length} runs`;
    return [
      open > 0 && `The agent ${name} was not isolated in ${where}, so it could have read the ground truth.`,
      all.some(({ result }) => result.selfReported) &&
        `The tokens and the cost of the agent ${name} are self-reported.`,
    ].filter((warning) => warning !== false);
  });
}
