/** A program that must compile against the built library's types. It is never run. */
import { type Agent, compare, diff, gate, rerun } from '../../dist/library/index.js';

export async function loop(
  agent: Agent,
): Promise<[boolean | undefined, number, number, 'go' | 'no-go' | 'inconclusive']> {
  const again = await rerun('run.tar.gz', { fault: ['F4'], from: '25m', agent, thinkTime: '1s', maxCost: 2 });
  const { total } = await diff('old', 'new', { mustPass: 'must-pass.yaml' });
  const { answer } = await gate([], { mustPass: 'must-pass.yaml', command: ['node', 'agent.js'], attempts: 2 });
  // @ts-expect-error: the bundle decides the seed
  await rerun('run.tar.gz', { fault: 'F4', seed: 2 });
  // @ts-expect-error: there is no such dimension
  compare('runs', { by: 'colour' });
  // @ts-expect-error: a limit is a number
  await gate('runs', { minScore: 'high' });
  return [
    again.rerun.faults[0]?.after?.repaired,
    compare(['old', 'new'], { by: 'label' }).groups.length,
    total.won,
    answer,
  ];
}
