import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { redacted, redactor } from '../../agent-runtime/redaction.ts';
import type { Secrets } from '../../agent-runtime/settings.ts';
import { BUNDLE_SUFFIX } from '../../bundles/beside.ts';
import type { JourneyCount } from '../../bundles/evidence.ts';
import { isRunFolder, JOURNAL_FILE, Journal } from '../../bundles/journal.ts';
import { WORLD_VERSION, worldVersionSchema } from '../../bundles/manifest.ts';
import { makeOutFolder, remove, unwritable, writeAtomically } from '../../common/disk.ts';
import { InputError, messageOf, orElse } from '../../common/errors.ts';
import { tryLock } from '../../common/lock.ts';
import { hashesOf } from '../../config/app-folder/stored.ts';
import { type RunConfig, runConfigSchema } from '../../config/run-config.ts';
import type { Schedule } from '../../schedules/schedule.ts';
import { variablesIn } from '../../venues/user-app/spec.ts';
import type { PlannedRun } from '../engine/spec.ts';
import { newWorkspaceName } from './workspace-location.ts';

/** A run's config and schedule are saved in its folder before it starts, so that any process can play it. */

/** Holds typed secrets. Only its owner can read it, and it is deleted when the run is sealed. */
export const PRIVATE_FILE = 'private.json';
export const LOCK_FILE = 'lock';
export const LOG_FILE = 'log.jsonl';

const launchSchema = z.object({
  callerFolder: z.string(),
  /** Files and folders that would give the agent's process the ground truth. */
  hidden: z.array(z.string()),
  /** The workspace's name while the run lasts. Even a sandboxed process can read it, so it does not name the seed. */
  workspace: z.string().regex(/^\.workspace-\w+$/),
  /** The folder of the sweep whose limits and paired runs this run shares. */
  sweep: z.string().optional(),
});

/** Secrets that the user typed, and that cannot be looked up again. API keys and named variables are never stored. */
const privateSchema = z.object({
  config: runConfigSchema.optional(),
  environment: z.record(z.string(), z.string()).default({}),
  url: z.string().optional(),
  token: z.string().optional(),
});

/** A planned run as its folder holds it. */
export interface SavedRun extends PlannedRun, z.infer<typeof launchSchema> {
  /** The config without its secrets, for the bundle. */
  publicConfig: RunConfig;
  /** The world in which the schedule was planned and the evidence so far was made. */
  worldVersion: number;
  typed: Pick<Secrets, 'environment' | 'url' | 'token'>;
  /** The variables that its application needs. Their values are never stored. */
  appVariableNames: string[];
}

/** Where and how a run is started. Unlike its config, none of this goes into the bundle. */
export interface LaunchOptions {
  /** The folder for the run's own folder and its bundle. */
  out: string;
  /** The folder's name. An existing run of that name keeps its progress. By default, the first free name is taken. */
  name?: string | undefined;
  /** Paths that are not free, even if nothing is there. */
  taken?: readonly string[] | undefined;
  /** Takes the place of the paired run, which only the embedded venue can make for itself. */
  baseline?: readonly JourneyCount[] | undefined;
  secrets?: Secrets | undefined;
  callerFolder?: string | undefined;
  hidden?: readonly string[] | undefined;
  sweep?: string | undefined;
  /** Gives a rerun's journal its past, in the same transaction as its plan. */
  seedJournal?: ((journal: Journal) => void) | undefined;
}

/** Makes a run's folder, and returns its path. */
export function saveRun({ config, schedule }: PlannedRun, launch: LaunchOptions): string {
  const { secrets = {}, baseline, sweep } = launch;
  const path = claimFolder(resolve(launch.out), launch.name ?? folderNameOf(config), !launch.name, launch.taken);
  const publicConfig = publicConfigOf(config, secrets);
  const typed = Object.entries(secrets.environment ?? {}).filter(([name]) => secrets.typed?.includes(name));
  const stored = JSON.stringify({
    config: JSON.stringify(config) === JSON.stringify(publicConfig) ? undefined : config,
    environment: typed.length > 0 ? Object.fromEntries(typed) : undefined,
    url: secrets.url,
    token: secrets.token,
  });
  if (stored !== '{}') writeAtomically(join(path, PRIVATE_FILE), stored, 0o600);
  const journal = new Journal(join(path, JOURNAL_FILE));
  try {
    const launchFact: z.infer<typeof launchSchema> = {
      callerFolder: realpathSync(launch.callerFolder ?? '.'),
      hidden: (launch.hidden ?? []).map((each) => resolve(each)),
      workspace: launchSchema.safeParse(journal.fact('launch')).data?.workspace ?? newWorkspaceName(),
      sweep,
    };
    const planned = journal.fact('schedule') ? {} : { schedule, worldVersion: WORLD_VERSION };
    const facts = { config: publicConfig, ...planned, launch: launchFact, baseline };
    journal.durably(() => {
      for (const [name, fact] of Object.entries(facts)) if (fact) journal.describeRun(name, fact);
      launch.seedJournal?.(journal);
    });
  } finally {
    journal.close();
  }
  return path;
}

/** An agent's sandbox hides whatever has a name with this ending. */
function folderNameOf({ app, agent, seed, rerun }: RunConfig): string {
  const [only, another] = rerun?.faults ?? [];
  return `${rerun ? 'rerun-' : ''}${only && !another ? `${only.id}-` : ''}${app}-${agent}-seed${seed}`;
}

export function publicConfigOf(config: RunConfig, secrets: Secrets = {}): RunConfig {
  const { command, model, scribe, label, url } = config;
  const faultPacks = config.faultPacks?.map(({ name, sha256 }) => ({ name, sha256 }));
  const ownApp = config.ownApp && { sha256: config.ownApp.sha256 };
  const prometheus = config.prometheus && new URL(config.prometheus).origin;
  return {
    ...config,
    faultPacks,
    ownApp,
    appFolder: config.appFolder && hashesOf(config.appFolder),
    prometheus,
    ...redacted(redactor(secrets), { command, model, scribe, label, url }),
  };
}

/**
 * Removes the folder of a run that has not begun, and that no process has open. An empty journal does not prove that,
 * since the folder may be damaged or partly copied, so it must also hold nothing that the run could have made.
 */
export function removeIfNotStarted(path: string): void {
  const lock = isRunFolder(path) ? orElse(undefined, () => tryLock(join(path, LOCK_FILE))) : undefined;
  if (!lock) return;
  try {
    if (orElse(false, () => holdsOnlyPlan(path) && !hasEvents(path))) remove(path);
  } finally {
    lock.release();
  }
}

function hasEvents(path: string): boolean {
  const journal = openJournal(path);
  try {
    return journal.lastEvent() !== undefined;
  } finally {
    journal.close();
  }
}

function holdsOnlyPlan(path: string): boolean {
  const planned = [PRIVATE_FILE, LOCK_FILE, JOURNAL_FILE, `${JOURNAL_FILE}-wal`, `${JOURNAL_FILE}-shm`];
  return readdirSync(path, { withFileTypes: true }).every((entry) => {
    const place = join(path, entry.name);
    if (entry.isDirectory()) return readdirSync(place).length === 0;
    if (entry.name === LOG_FILE) return !readFileSync(place).includes('"run.started"');
    return planned.includes(entry.name);
  });
}

export function bundlePathOf(path: string): string {
  return path + BUNDLE_SUFFIX;
}

export function openJournal(path: string): Journal {
  if (!isRunFolder(path)) throw new InputError(`${path} is not a run's folder: it has no ${JOURNAL_FILE}`);
  const file = join(path, JOURNAL_FILE);
  // SQLite would take it for a new database, and delete the write-ahead log beside it.
  if (statSync(file).size === 0)
    throw new InputError(
      `${file} is empty: the folder was only partly copied, or its run was cut off before it was planned`,
    );
  return new Journal(file);
}

export function readSavedRun(path: string): SavedRun {
  const journal = openJournal(path);
  const [config, launch, schedule, worldVersion] = ['config', 'launch', 'schedule', 'worldVersion'].map((name) =>
    journal.fact(name),
  );
  journal.close();
  if (!config) throw new InputError(`${path} was cut off before its run was planned; start the run again`);
  const stored = readPrivate(join(path, PRIVATE_FILE));
  const publicConfig = runConfigSchema.parse(config);
  return {
    ...launchSchema.parse(launch),
    config: stored.config ?? publicConfig,
    publicConfig,
    schedule: schedule as Schedule,
    worldVersion: worldVersionSchema.parse(worldVersion),
    typed: { environment: stored.environment, url: stored.url, token: stored.token },
    appVariableNames: stored.config?.ownApp?.spec ? variablesIn(stored.config.ownApp.spec) : [],
  };
}

function readPrivate(path: string): z.infer<typeof privateSchema> {
  try {
    return privateSchema.parse(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(
      `${path} cannot be read (${why}); put back a whole copy, or remove it and put the run's secrets in the environment`,
    );
  }
}

/** With `fresh`, makes a folder that no other run has, even one starting at the same moment. */
function claimFolder(out: string, name: string, fresh: boolean, taken: readonly string[] = []): string {
  makeOutFolder(out);
  for (let number = 1; ; number++) {
    const path = join(out, number === 1 ? name : `${name}-${number}`);
    try {
      if (fresh && (taken.includes(path) || existsSync(bundlePathOf(path)))) continue;
      mkdirSync(path, { recursive: !fresh });
      return path;
    } catch (error) {
      if (!fresh || !existsSync(path)) throw unwritable(out, error);
    }
  }
}
