import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { orElse } from '../common/errors.ts';
import { BUNDLE_SUFFIX } from './beside.ts';
import { isRunFolder } from './journal.ts';

const DEEPEST = 3;
/** Where a sweep sets aside the cells that it runs again. */
export const SET_ASIDE = 'failed';

/** The files named, and the bundles in the folders named, each once. A folder with none is given back as it is. */
export function bundlesAmong(paths: readonly string[]): string[] {
  const found = paths.flatMap((path) => {
    const inside = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? bundlesIn(path, DEEPEST) : [];
    return inside.length > 0 ? inside : path;
  });
  return [...new Map(found.map((path) => [orElse(path, () => realpathSync(path)), path])).values()];
}

/** A run's own folder is passed over, since its agent may have put any archive into its workspace. */
function bundlesIn(folder: string, depth: number): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) =>
    a.name.localeCompare(b.name, 'en', { numeric: true }),
  );
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (!entry.isDirectory()) return entry.name.endsWith(BUNDLE_SUFFIX) ? path : [];
    const passedOver = [SET_ASIDE, 'node_modules'].includes(entry.name) || isRunFolder(path);
    return depth > 1 && !passedOver ? bundlesIn(path, depth - 1) : [];
  });
}
