import { formatDuration } from '../../common/duration.ts';
import { plural } from '../../common/plural.ts';
import { resolveRun } from '../../config/run-options.ts';
import { runMarathon } from '../../orchestrator/runs/run.ts';
import { overrunNote } from '../../schedules/plan.ts';
import { note, printJson } from '../exit.ts';
import { inForeground } from '../foreground.ts';
import { loadNote, planOf, planText } from '../plan-text.ts';

export async function run(
  configPath: string | undefined,
  { json, verbose, dryRun, ...flags }: Record<string, unknown>,
): Promise<void> {
  const { spec, ...launch } = resolveRun(configPath, flags);
  if (dryRun) return json ? printJson(planOf(spec)) : void process.stdout.write(planText(spec));
  const { config, schedule } = spec;
  const length = `${formatDuration(schedule.durationMs)} on the ${config.clock} clock`;
  const onPlanned = (path: string): void =>
    note(
      [
        `Running ${config.agent} on ${config.app}: ${plural(schedule.faults.length, 'fault')} in ${length}, in ${path}`,
        ...overrunNote(config, schedule),
        ...loadNote(spec),
      ].join('\n'),
    );
  await inForeground(schedule, { json, verbose }, (options) => runMarathon(spec, { ...launch, ...options, onPlanned }));
}
