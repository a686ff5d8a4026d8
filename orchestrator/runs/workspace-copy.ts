import {
  type BigIntStats,
  chmodSync,
  constants,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import type { Journal } from '../../bundles/journal.ts';
import { sum } from '../../common/collections.ts';
import { dateMs } from '../../common/date.ts';
import { remove } from '../../common/disk.ts';
import { SECOND } from '../../common/duration.ts';
import { InputError, orElse } from '../../common/errors.ts';

/**
 * The journal's copy of the workspace, as it stood when the last invocation ended. None of the agent's processes is
 * running when it is saved or put back. Paths are Latin-1, which carries any name through unchanged.
 */

/** A larger file is not copied, and is left as it is found. */
const MAX_COPIED_BYTES = 256 * 2 ** 20;
/** An agent's own process cannot be refused a write, so past these its run is suspended. */
const MAX_WORKSPACE = { gib: 4, entries: 200_000 };
/** File times are coarse, so a file that changed this recently may change again and keep its stamp. */
const SETTLING_MS = 2 * SECOND;
const { S_IFMT, S_IFDIR, S_IFLNK, S_IRWXU } = constants;

/** A path of the workspace that may have changed. With no `mode`, it has been removed. */
export interface FileChange {
  path: string;
  mode?: number;
  /** Null for a folder, and for a file that is not copied. */
  content?: Buffer | null;
}

/** Reads only what has changed since the last time, and gives that to `onChange` too. */
export function saveWorkspace(folder: string, journal: Journal, onChange?: (change: FileChange) => void): void {
  const saved = new Map(journal.files().map(({ path, stamp }) => [path, stamp]));
  const entries = entriesOf(folder, { limit: MAX_WORKSPACE.entries });
  if (
    entries.length > MAX_WORKSPACE.entries ||
    sum(entries.map(([, { size }]) => Number(size))) > MAX_WORKSPACE.gib * 2 ** 30
  )
    throw new InputError(
      `the agent's workspace may hold ${MAX_WORKSPACE.gib} GiB and ${MAX_WORKSPACE.entries} files at most`,
    );
  for (const [path, stats] of entries) {
    const unchanged = saved.get(path) === stampOf(stats);
    saved.delete(path);
    if (unchanged) continue;
    const stamp = dateMs() - Number(stats.ctimeMs) > SETTLING_MS ? stampOf(stats) : null;
    const file = { path, mode: Number(stats.mode), modifiedMs: Number(stats.mtimeNs) / 1e6, stamp };
    const content = contentOf(placeOf(folder, path), stats);
    journal.saveFile(file, content);
    onChange?.({ path, mode: file.mode, content });
  }
  for (const path of saved.keys()) {
    journal.dropFile(path);
    onChange?.({ path });
  }
}

export function restoreWorkspace(folder: string, journal: Journal): void {
  const saved = new Map(journal.files().map((file) => [file.path, file]));
  const unchanged = new Set<string>();
  for (const [path, stats] of entriesOf(folder, {
    enter: (place, mode) => chmodSync(place, mode | S_IRWXU),
  }).reverse()) {
    const { mode = 0, stamp } = saved.get(path) ?? {};
    if ((mode & S_IFMT) !== (Number(stats.mode) & S_IFMT)) remove(placeOf(folder, path));
    else if (stamp === stampOf(stats)) unchanged.add(path);
  }
  for (const { path, mode } of saved.values()) {
    const place = placeOf(folder, path);
    const content = unchanged.has(path) ? null : journal.contentOf(path);
    if ((mode & S_IFMT) === S_IFDIR) mkdirSync(place, { recursive: true });
    if (!content) continue;
    remove(place);
    if ((mode & S_IFMT) === S_IFLNK) symlinkSync(content, place);
    else writeFileSync(place, content);
  }
  for (const { path, mode, modifiedMs } of [...saved.values()].reverse()) {
    const place = placeOf(folder, path);
    const stats = lstatSync(place, { throwIfNoEntry: false });
    if (stats && !stats.isSymbolicLink()) chmodSync(place, mode & ~S_IFMT);
    if (stats) lutimesSync(place, modifiedMs / 1000, modifiedMs / 1000);
  }
}

/**
 * Folders come before what is in them. No link is followed, and pipes and sockets are skipped. The walk stops once it
 * has more than `limit` entries.
 */
function entriesOf(
  folder: string,
  { enter, limit = Infinity }: { enter?: (place: Buffer, mode: number) => void; limit?: number },
): [string, BigIntStats][] {
  const entries: [string, BigIntStats][] = [];
  const folders = [''];
  for (const inner of folders) {
    for (const name of orElse([], () => readdirSync(placeOf(folder, inner), 'latin1'))) {
      const place = placeOf(folder, inner + name);
      const stats = orElse(undefined, () => lstatSync(place, { bigint: true }));
      if (stats?.isFile() || stats?.isSymbolicLink() || stats?.isDirectory()) entries.push([inner + name, stats]);
      if (entries.length > limit) return entries;
      if (!stats?.isDirectory()) continue;
      enter?.(place, Number(stats.mode));
      folders.push(`${inner}${name}/`);
    }
  }
  return entries;
}

function placeOf(folder: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')]);
}

function stampOf({ ino, size, ctimeNs }: BigIntStats): string {
  return `${ino} ${size} ${ctimeNs}`;
}

function contentOf(place: Buffer, stats: BigIntStats): Buffer | null {
  if (stats.isDirectory() || stats.size > MAX_COPIED_BYTES) return null;
  return orElse(null, () => (stats.isSymbolicLink() ? readlinkSync(place, 'buffer') : readFileSync(place)));
}
