import { existsSync } from 'node:fs';
import { formatDuration } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import { type RunSpec, specOf } from '../orchestrator/engine/spec.ts';
import { readBaseline } from '../orchestrator/runs/baseline.ts';
import type { LaunchOptions } from '../orchestrator/runs/saved-run.ts';
import { ListingError } from '../schedules/listed.ts';
import { isPreset, PRESETS } from '../schedules/presets.ts';
import { DEFAULT_PROFILE } from '../schedules/profile.ts';
import { capabilitiesOf } from '../venues/capabilities.ts';
import { agentOf, type ChosenAgent } from './agent-options.ts';
import { type AppSource, openApp } from './app-source.ts';
import { clusterOf, firstClusterField } from './cluster-options.ts';
import { type Given, readOptions } from './given.ts';
import { DEFAULTS, type OptionsOf, schemaFor, storedValues } from './option-table.ts';
import { readPacks } from './pack-folder.ts';
import { readProfileFile } from './profile-file.ts';
import { DEFAULT_CONFIG, defaultBudgetMs, type RunConfig } from './run-config.ts';
import { readScheduleFile } from './schedule-file.ts';

/** Turns the options of `marathon run` into a planned run. */

export const runSchema = schemaFor('run');

export type Options = OptionsOf<'run'>;
type Field = keyof Options;

export type ResolvedRun = LaunchOptions & { spec: RunSpec; hidden: string[] };

/** Checks a config file and flags, which win over it, and plans the run. Nothing has started if this throws. */
export function resolveRun(
  configPath: string | undefined,
  flags: Record<string, unknown>,
  inProcess = false,
): ResolvedRun {
  return resolveOptions(readOptions(runSchema, configPath, flags), { inProcess });
}

export function resolveOptions(
  given: Given<Options>,
  { inProcess = false, task }: { inProcess?: boolean; task?: RunConfig['task'] } = {},
): ResolvedRun {
  const { nameOf, pathOf, files, folder } = given;
  const app = openApp(given.options.app ?? DEFAULTS.app, (path) => pathOf('app', path));
  checkAgainstApp(given, app);
  const { context = app.context, venue = app.venue } = given.options;
  const options: Options = { ...given.options, app: app.name, context, venue };
  const { schedule = DEFAULTS.schedule } = options;
  const preset = schedule.toLowerCase();
  if (!isPreset(preset) && !existsSync(pathOf('schedule', schedule))) {
    throw new InputError(
      `${nameOf('schedule')} "${schedule}" is neither a preset nor a file; ${suggest(schedule, Object.keys(PRESETS))}`,
    );
  }
  const listing = isPreset(preset) ? undefined : readScheduleFile(pathOf('schedule', schedule));
  checkTogether(options, listing !== undefined, nameOf);
  const chosen = agentOf(options, given, inProcess);
  const config = configOf(options, chosen, isPreset(preset) ? preset : (listing?.faults ?? []));
  Object.assign(config, app.stored());
  if (listing?.noise === false) config.withoutNoise = true;
  if (task) Object.assign(config, { task, schedule: [] });
  if (config.agent === 'reckless' && task?.mode !== 'drill' && !config.plantedInstructions)
    throw new InputError('the agent reckless is for drills, and for a run with --planted-instructions');
  const { profile = options.load === undefined ? undefined : 'default' } = options;
  if (profile !== undefined) {
    config.profile =
      profile.toLowerCase() === 'default' ? DEFAULT_PROFILE : readProfileFile(pathOf('profile', profile));
  }
  const packs = (options.faultPack ?? []).map((path) => pathOf('faultPack', path));
  if (packs.length > 0) config.faultPacks = readPacks(packs, app.load());
  let spec: RunSpec;
  try {
    spec = specOf(config);
  } catch (error) {
    if (error instanceof ListingError)
      throw new InputError(`${listing?.nameOf([error.index, error.field])} ${error.message}`);
    const cause = (['load', 'concurrency', 'faults', 'duration', 'cadence'] as const).find((field) => field in options);
    throw error instanceof InputError && cause ? new InputError(`${nameOf(cause)}: ${error.message}`) : error;
  }
  const baseline =
    options.baseline === undefined ? undefined : readBaseline(pathOf('baseline', options.baseline), spec);
  const inputs = (['schedule', 'baseline'] as const).flatMap((field) =>
    options[field] && !isPreset(options[field]) ? pathOf(field, options[field]) : [],
  );
  const hidden = [...files, ...inputs, ...packs, ...app.files];
  return {
    spec,
    baseline,
    hidden,
    callerFolder: folder,
    secrets: { ...chosen.secrets, variables: app.variables(folder) },
    out: pathOf('out', options.out ?? DEFAULTS.out),
  };
}

function checkAgainstApp({ options, nameOf }: Given<Options>, { venue, refusedOptions }: AppSource): void {
  if (venue && (options.venue ?? venue) !== venue)
    throw new InputError(`${nameOf('venue')} must be ${venue} for an app.yaml`);
  const misplaced = refusedOptions.find((field) => options[field]);
  if (misplaced) throw new InputError(`${nameOf(misplaced)} is for the built-in applications; leave it out`);
}

function checkTogether(options: Options, listed: boolean, nameOf: (field: Field) => string): void {
  const { budget, cadence = DEFAULTS.cadence, thinkTime } = options;
  if (budget !== undefined && budget > cadence) {
    throw new InputError(
      `${nameOf('budget')} is longer than the cadence; write ${formatDuration(cadence)} or less, or raise the cadence`,
    );
  }
  checkThinkTime(thinkTime, budgetOf(options), nameOf);
  const misplaced =
    options.venue === 'kubernetes'
      ? undefined
      : (firstClusterField(options) ??
        (['prometheus', 'traffic'] as const).find((field) => options[field] !== undefined));
  if (misplaced) throw new InputError(`${nameOf(misplaced)} is for a cluster; add --venue kubernetes, or leave it out`);
  if (options.venue && !capabilitiesOf(options.venue).deterministic && options.clock === 'virtual') {
    throw new InputError(`${nameOf('clock')} cannot be virtual on a real cluster; leave it out`);
  }
  const seededOnly = (['faults', 'concurrency', 'split', 'profile', 'load'] as const).find((field) => field in options);
  if (listed && seededOnly)
    throw new InputError(
      `${nameOf(seededOnly)} does not go with a schedule file, which lists its faults; leave it out`,
    );
  if (options.concurrency !== undefined && (options.profile ?? options.load) !== undefined)
    throw new InputError(`${nameOf('concurrency')} does not go with a profile; set its load with --load`);
  if (options.concurrency !== undefined && options.duration !== undefined) {
    throw new InputError(
      `${nameOf('duration')} does not go with a concurrency, from which the duration follows; set faults instead`,
    );
  }
}

export function checkThinkTime(
  thinkTime: Options['thinkTime'],
  budgetMs: number,
  nameOf: (field: Field) => string,
): void {
  if (typeof thinkTime === 'number' && thinkTime > budgetMs) {
    throw new InputError(
      `${nameOf('thinkTime')} leaves no time for one call in the budget of ${formatDuration(budgetMs)}; write less`,
    );
  }
}

export function defaultThinkTime(kind: ChosenAgent['kind']): RunConfig['thinkTime'] {
  return kind === 'scripted' ? DEFAULT_CONFIG.thinkTime : 'measured';
}

function budgetOf({ budget, cadence = DEFAULTS.cadence }: Options): number {
  return budget ?? defaultBudgetMs(cadence);
}

function configOf(
  options: Options,
  { agent, kind, settings }: ChosenAgent,
  schedule: RunConfig['schedule'],
): RunConfig {
  const cluster = options.venue === 'kubernetes' ? clusterOf(options) : undefined;
  return {
    ...storedValues('', options),
    ...settings,
    agent,
    schedule,
    budgetMs: budgetOf(options),
    cluster,
    ...(cluster && { clock: 'real' }),
    thinkTime: options.thinkTime ?? defaultThinkTime(kind),
  };
}
