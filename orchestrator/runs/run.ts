import { basename, resolve } from 'node:path';
import { SELF_REPORTING_AGENTS } from '../../agent-runtime/outside/self-report.ts';
import { isDiskFull } from '../../common/disk.ts';
import { InputError } from '../../common/errors.ts';
import type { BundleResult } from '../../scoring/score.ts';
import type { RunSpec } from '../engine/spec.ts';
import { conclude } from './conclusion.ts';
import { type FolderAccess, RunFolder } from './folder.ts';
import { endJournal } from './journal-position.ts';
import { withNotification } from './notification.ts';
import { bundlePathOf, type LaunchOptions, removeIfNotStarted, saveRun } from './saved-run.ts';
import { RunSession, type SessionOptions } from './session.ts';
import { DISK_FULL, RunSuspended } from './suspension.ts';
import { SweepLimits } from './sweep-limits.ts';
import { requireThisWorld } from './world-version.ts';

export interface MarathonOptions extends LaunchOptions, SessionOptions {
  /** Gets the run's folder. */
  onPlanned?: ((path: string) => void) | undefined;
}

export type ContinueOptions = SessionOptions & FolderAccess;

/** Runs a marathon beside its paired run, seals it and scores it. */
export async function runMarathon(spec: RunSpec, options: MarathonOptions): Promise<BundleResult> {
  const path = saveRun(spec, options);
  options.onPlanned?.(path);
  return withNotification(path, { ...options, spec }, (each) => runSession(path, each, true));
}

/** Starts or resumes a saved run, seals it and scores it. It rejects with a `RunSuspended` if it stops before that. */
export function continueRun(path: string, options: ContinueOptions): Promise<BundleResult> {
  return withNotification(resolve(path), options, (each) => runSession(resolve(path), each, false));
}

/** Seals a run that no process is playing, marked incomplete. One that has no evidence yet gets no bundle. */
export async function cancelRun(path: string, access: FolderAccess): Promise<BundleResult | undefined> {
  const folder = await RunFolder.open(resolve(path), access);
  try {
    if (!folder.sealed && endJournal(folder.journal, 'cancelled')) folder.seal();
    else folder.requireWholeJournal();
  } finally {
    folder.close();
  }
  removeIfNotStarted(folder.path);
  return folder.sealed ? conclude(folder.bundlePath) : undefined;
}

async function runSession(path: string, options: ContinueOptions, isNew: boolean): Promise<BundleResult> {
  let folder: RunFolder | undefined;
  let limits: SweepLimits | undefined;
  let suspended = false;
  try {
    folder = await RunFolder.open(path, options);
    const { sweep, config } = folder.saved;
    const maySpend = config.model !== undefined || SELF_REPORTING_AGENTS.includes(config.agent);
    if (sweep !== undefined && maySpend && !options.sharedLimits) limits = new SweepLimits(sweep);
    const sharedLimits = options.sharedLimits ?? limits?.commonsOf(basename(path));
    if (!folder.sealed) {
      requireThisWorld(folder);
      if (!options.moved) folder.requireWholeJournal();
      await new RunSession(folder, { ...options, sharedLimits }).run();
    }
  } catch (error) {
    suspended = !(error instanceof InputError) && (error instanceof RunSuspended || isDiskFull(error));
    throw isDiskFull(error) ? new RunSuspended(path, { reason: DISK_FULL, asked: false }) : error;
  } finally {
    limits?.close();
    folder?.close();
    if (isNew && !suspended) removeIfNotStarted(path);
  }
  return conclude(bundlePathOf(path), options.onNote);
}
