import { type Dirent, existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, sep } from 'node:path';
import { defaultPairedCache, pairedCache } from '../../common/cache-folder.ts';
import { orElse } from '../../common/errors.ts';
import { PRODUCT_ROOT } from '../../common/product.ts';

/** All of the harness but its examples and its packages. A user's own files in a clone of it stay visible. */
const HARNESS = [
  '.git',
  'agent-runtime',
  'apps',
  'bench',
  'bin',
  'bundles',
  'changes',
  'cli',
  'common',
  'config',
  'dist',
  'docs',
  'drills',
  'faults',
  'library',
  'local-cluster',
  'orchestrator',
  'reports',
  'schedules',
  'scoring',
  'test',
  'venues',
];
/** Hidden unless the user mounts them. A kubeconfig is always hidden, since the run's cluster holds the ground truth. */
const CREDENTIALS = ['.ssh', '.aws', '.azure', '.docker', '.netrc', join('.config', 'gcloud')];
const REVEALING_NAME =
  /^\.env(\..*)?$|-seed\d+(-\d+)?(\.(tar\.gz|html|adjudication).*)?$|^trials-.*\.jsonl$|\.faults\.json$|^marathon-sre$/;
const MAX_DEPTH = 5;
const MAX_FOLDERS = 2000;

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** What an agent must not see, though it lies in a folder that the agent is shown. None of the paths is within another. */
export function masksFor(callerFolder: string, hidden: readonly string[], mounts: readonly string[] = []): string[] {
  const paths = [
    ...hidden,
    ...HARNESS.map((name) => join(PRODUCT_ROOT, name)),
    ...CREDENTIALS.map((name) => join(homedir(), name)).filter((path) => !mounts.includes(path)),
    join(homedir(), '.kube'),
    // A paired run shows when the faults come.
    defaultPairedCache(),
    ...[pairedCache() ?? []].flat(),
    ...(process.env.KUBECONFIG?.split(delimiter) ?? []),
    ...[callerFolder, ...mounts].flatMap(revealingPathsIn),
  ];
  // A folder that contains the caller's folder cannot be hidden whole. Runs inside the caller's folder are found by
  // their names.
  const real = [...new Set(paths.flatMap((path) => orElse([], () => [realpathSync(path)])))].filter(
    (path) => !isWithin(callerFolder, path),
  );
  return real.filter((path) => !real.some((other) => other !== path && isWithin(path, other)));
}

/** Run folders, a daemon's state, bundles, `.env` files and copies of the harness, nearest first. */
function revealingPathsIn(root: string): string[] {
  const found: string[] = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    const entries = entriesOf(path);
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    const ours = has('journal.sqlite') || has('queue.sqlite');
    if (ours) found.push(path);
    if (depth > 0 && (ours || has('pyvenv.cfg'))) continue;
    for (const entry of entries) {
      const inner = join(path, entry.name);
      const worthALook = entry.isDirectory() && entry.name !== '.git' && !path.endsWith(`${sep}node_modules`);
      if (REVEALING_NAME.test(entry.name) && !isVirtualenv(inner)) found.push(inner);
      else if (worthALook && depth < MAX_DEPTH && folders.length < MAX_FOLDERS)
        folders.push({ path: inner, depth: depth + 1 });
    }
  }
  return found;
}

/** Whether a path is a virtualenv. Some people name theirs `.env`, which must not be hidden as a file of secrets. */
function isVirtualenv(path: string): boolean {
  return existsSync(join(path, 'pyvenv.cfg'));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
