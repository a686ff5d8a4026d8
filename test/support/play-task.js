import { liveSource } from '../../agent-runtime/live-source.ts';
import { Workspace } from '../../agent-runtime/workspace.ts';
import { DEFAULT_CONFIG } from '../../config/run-config.ts';
import { taskConfigSchema } from '../../orchestrator/engine/modes/task-config.ts';
import { play } from '../../orchestrator/engine/play.ts';
import { specOf } from '../../orchestrator/engine/spec.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { refuseUnknown } from './options.js';
import { scratch } from './scratch.js';

/** Plays a task. `act` is its agent, and is handed the true faults. `seen` is all that the agent was told. */
export async function playTask({ app = DEFAULT_CONFIG.app, ...task }, act) {
  refuseUnknown(
    task,
    taskConfigSchema.options.flatMap(({ shape }) => Object.keys(shape)),
  );
  const [events, seen] = [[], []];
  await play(
    specOf({ ...DEFAULT_CONFIG, app, budgetMs: 600_000, task: { steps: 8, ...task } }),
    {
      workspace: new Workspace(scratch()),
      sourceFor: ({ clock, answers }) =>
        liveSource({
          clock,
          thinkTime: 1000,
          agent: {
            async invoke(briefing, tools) {
              const call = async (tool, args) => {
                const reply = await tools.call(tool, args);
                seen.push(reply);
                return reply;
              };
              seen.push(briefing);
              await act({ briefing, call, faults: answers().faults });
            },
          },
        }),
    },
    { onEvent: (event) => events.push(event) },
  );
  const { task: result, notes } = scoreEvidence(events);
  return { events, seen, result, notes };
}
