import { must } from '../../../common/errors.ts';
import type { AgentSetup, SeatedAgent } from '../../agent.ts';
import { Launcher } from '../../outside/launcher.ts';

/** The user's own program, started for each invocation with the briefing on its standard input. */
export async function command(setup: AgentSetup): Promise<SeatedAgent> {
  const launcher = await Launcher.open(setup, must(setup.settings.command, 'command'));
  return {
    async invoke(briefing, seat) {
      const { problem } = await launcher.run(seat, { stdin: `${JSON.stringify(briefing)}\n` });
      if (problem) throw new Error(problem);
    },
    close: () => launcher.close(),
  };
}
