import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JourneyCount } from '../../bundles/evidence.ts';
import { WORLD_VERSION } from '../../bundles/manifest.ts';
import { writeAtomically } from '../../common/disk.ts';
import { canonicalJson, sha256 } from '../../common/hash.ts';
import { awaitLock } from '../../common/lock.ts';
import { hashesOf } from '../../config/app-folder/stored.ts';
import type { PlannedRun } from '../engine/spec.ts';
import { JobWorker } from '../worker.ts';
import type { SavedRun } from './saved-run.ts';

/** Equal for runs that have the same paired run. */
function pairingKey({ config: { app, appFolder, seed, faultPacks = [], traffic }, schedule }: PlannedRun): string {
  return sha256(
    canonicalJson([WORLD_VERSION, appFolder ? hashesOf(appFolder) : app, seed, schedule, faultPacks, traffic]),
  ).slice(0, 24);
}

/** The journeys of the same run with no agent. The runs of a sweep share them. It rejects once `signal` aborts. */
export async function pairedJourneys(saved: SavedRun, signal: AbortSignal): Promise<JourneyCount[]> {
  if (saved.sweep === undefined) return playPaired(saved, signal);
  const folder = join(saved.sweep, '.paired');
  const path = join(folder, `${pairingKey(saved)}.json`);
  mkdirSync(folder, { recursive: true });
  const lock = await awaitLock(`${path}.lock`, signal);
  try {
    if (!existsSync(path)) writeAtomically(path, JSON.stringify(await playPaired(saved, signal)));
    return JSON.parse(readFileSync(path, 'utf8')) as JourneyCount[];
  } finally {
    lock?.release();
  }
}

export async function playPaired({ config, schedule }: PlannedRun, signal: AbortSignal): Promise<JourneyCount[]> {
  signal.throwIfAborted();
  const worker = new JobWorker<PlannedRun, JourneyCount[]>('orchestrator/runs/paired-worker');
  const end = (): void => void worker.close();
  signal.addEventListener('abort', end);
  try {
    return await worker.run({ config, schedule });
  } finally {
    signal.removeEventListener('abort', end);
    await worker.close();
  }
}
