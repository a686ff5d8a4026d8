import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { realPathOf } from '../common/real-path.ts';
import { BUNDLE_SUFFIX } from './beside.ts';
import { isRunFolder } from './journal.ts';

const MAX_DEPTH = 3;
/** The folders into which a sweep moves the earlier runs of cells that it runs again. No search enters them. */
export const SET_ASIDE = { failed: 'failed', outdated: 'outdated' } as const;
/** Where reruns go by default. A search enters this folder only if it is named. */
export const RERUNS_FOLDER = 'reruns';

/** The files named, and the bundles in the folders named, each once. A folder with no bundles is returned itself. */
export function bundlesAmong(paths: readonly string[]): string[] {
  const found = paths.flatMap((path) => {
    const inside = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? bundlesIn(path, MAX_DEPTH) : [];
    return inside.length > 0 ? inside : path;
  });
  return [...new Map(found.map((path) => [realPathOf(path), path])).values()];
}

/** A run's own folder is skipped, since its agent may have put any archive into its workspace. */
function bundlesIn(folder: string, depth: number): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
    a.name.localeCompare(b.name, 'en', { numeric: true }),
  );
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (!entry.isDirectory()) return entry.name.endsWith(BUNDLE_SUFFIX) ? path : [];
    const skipped =
      [...Object.values(SET_ASIDE), RERUNS_FOLDER, 'node_modules'].includes(entry.name) || isRunFolder(path);
    return depth > 1 && !skipped ? bundlesIn(path, depth - 1) : [];
  });
}
