import { formatDuration } from '../../common/duration.ts';
import { runMarathon } from '../../orchestrator/run/marathon.ts';
import { RunProgress } from '../../reports/progress.ts';
import { summaryOf } from '../../reports/summary.ts';
import { resolveRun } from '../config/run-options.ts';
import { EXIT, exitWith, note, printJson } from '../exit.ts';
import { interruption } from '../interruption.ts';
import { StatusLine } from '../status-line.ts';

export async function run(configPath: string | undefined, { json, ...flags }: Record<string, unknown>): Promise<void> {
  const { setup, ...resolved } = resolveRun(configPath, flags);
  const { config, schedule } = setup;
  const progress = new RunProgress(schedule.durationMs, schedule.faults.length);
  const status = new StatusLine();
  const signal = interruption();

  const length = `${formatDuration(schedule.durationMs)} on the ${config.clock} clock`;
  process.stderr.write(`Running ${config.agent} on ${config.app}: ${schedule.faults.length} faults in ${length}\n`);
  const result = await runMarathon(setup, {
    ...resolved,
    announce({ url, mcpUrl, token }) {
      note('Waiting for a client. In another terminal:');
      note(`  export MARATHON_URL=${url} MARATHON_MCP_URL=${mcpUrl} MARATHON_TOKEN=${token}`);
      note('  marathon call next_invocation');
    },
    signal,
    onNote(text) {
      status.clear();
      note(text);
    },
    onEvent(event) {
      progress.see(event);
      status.update(progress.fraction, () => progress.line());
    },
  }).finally(() => status.clear());

  if (json) printJson(result);
  else process.stdout.write(`\n${summaryOf(result)}`);
  if (!result.complete) exitWith(EXIT.failed);
}
