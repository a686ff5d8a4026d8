import { clockTime } from '../../common/duration.ts';
import { must } from '../../common/errors.ts';
import { resolveRerun } from '../../config/rerun-options.ts';
import { runRerun } from '../../orchestrator/runs/rerun.ts';
import { note } from '../exit.ts';
import { inForeground } from '../foreground.ts';

export async function rerun(
  bundle: string,
  configPath: string | undefined,
  { json, verbose, ...flags }: Record<string, unknown>,
): Promise<void> {
  const { parent, spec, ...launch } = resolveRerun(bundle, configPath, flags);
  const { config, schedule } = spec;
  const { handOverMs, faults } = must(config.rerun, 'rerun');
  const judged = schedule.faults.filter((planned) => faults.some(({ id }) => id === planned.id));
  const durationMs = Math.max(...judged.map(({ deadlineMs }) => deadlineMs));
  const onPlanned = (path: string): void =>
    note(`Replaying ${bundle} up to ${clockTime(handOverMs)}, where ${config.agent} takes over, in ${path}`);
  // The progress is shown against the part of the schedule that is to be played.
  const played = { ...schedule, durationMs, faults: schedule.faults.filter(({ atMs }) => atMs < durationMs) };
  await inForeground(played, { json, verbose }, (options) =>
    runRerun(parent, spec, { ...launch, ...options, onPlanned }),
  );
}
