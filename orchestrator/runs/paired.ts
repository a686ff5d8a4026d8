import { join } from 'node:path';
import type { JourneyCount } from '../../bundles/evidence.ts';
import { WORLD_VERSION } from '../../bundles/manifest.ts';
import { pairedCache } from '../../common/cache-folder.ts';
import { orElse } from '../../common/errors.ts';
import { canonicalJson, sha256 } from '../../common/hash.ts';
import { awaitLock } from '../../common/lock.ts';
import { hashesOf } from '../../config/app-folder/stored.ts';
import type { PlannedRun } from '../engine/spec.ts';
import { JobWorker } from '../worker.ts';
import { buildHash } from './build-hash.ts';
import { PairedStore } from './paired-store.ts';
import type { SavedRun } from './saved-run.ts';

/** About 1,800 paired runs of 90 minutes. */
const MAX_CACHE_BYTES = 64 * 2 ** 20;

/** Equal for runs that have the same paired run. */
function pairingKey({ config: { app, appFolder, seed, faultPacks = [], traffic }, schedule }: PlannedRun): string {
  return sha256(
    canonicalJson([WORLD_VERSION, appFolder ? hashesOf(appFolder) : app, seed, schedule, faultPacks, traffic]),
  ).slice(0, 24);
}

/** Makes the user's cache of paired runs. A run does without one that is switched off or cannot be made. */
export function openPairedCache(): PairedStore | undefined {
  const folder = pairedCache();
  return folder === undefined ? undefined : orElse(undefined, () => new PairedStore(folder));
}

/** The journeys of the same run with no agent. The runs of a sweep wait for each other's. It rejects once `signal` aborts. */
export async function pairedJourneys(
  saved: Pick<SavedRun, 'config' | 'schedule' | 'sweep'>,
  cache: PairedStore | undefined,
  signal: AbortSignal,
): Promise<JourneyCount[]> {
  const find = (): Promise<JourneyCount[]> =>
    cache ? cachedOrPlayed(saved, cache, signal) : playPaired(saved, signal);
  if (saved.sweep === undefined) return find();
  const shared = new PairedStore(join(saved.sweep, '.paired'));
  const key = pairingKey(saved);
  const lock = await awaitLock(`${shared.pathOf(key)}.lock`, signal);
  try {
    const known = shared.read(key);
    if (known) return known;
    const journeys = await find();
    shared.write(key, journeys);
    return journeys;
  } finally {
    lock?.release();
  }
}

/** The cache only saves time, so no trouble with it fails the run. */
async function cachedOrPlayed(run: PlannedRun, cache: PairedStore, signal: AbortSignal): Promise<JourneyCount[]> {
  const keyNow = (): string | undefined => orElse(undefined, () => sha256(pairingKey(run) + buildHash()));
  const key = keyNow();
  const known = key && cache.read(key);
  if (known) return known;
  const journeys = await playPaired(run, signal);
  // If the harness was rebuilt meanwhile, nobody knows which build has played.
  if (key && key === keyNow()) {
    orElse(undefined, () => cache.write(key, journeys));
    orElse(undefined, () => cache.trim(MAX_CACHE_BYTES));
  }
  return journeys;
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
