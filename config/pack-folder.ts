import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { z } from 'zod';
import type { App } from '../apps/app.ts';
import { folderOf, sourceHashOf } from '../apps/folder.ts';
import { makeOutFolder, writeAtomically } from '../common/disk.ts';
import { InputError } from '../common/errors.ts';
import { canonicalJson, sha256 } from '../common/hash.ts';
import { type Admission, jsonByLine, storedAdmissionSchema, toStoredAdmission } from '../faults/catalogue.ts';
import { type FaultPack, type PackedDefect, packOf } from '../faults/packs/pack.ts';
import { type PackFile, readPackFile } from './pack-file.ts';
import { readText } from './text-file.ts';

/** A fault pack is a folder with these two files: the defects, and what admission measured of each. */
const DEFECTS = 'pack.yaml';
const RECORD = 'admitted.json';

/** `sha256` is the defect's hash, so an edited defect must be admitted again. A rejected defect has no admission. */
const entrySchema = z.object({ sha256: z.string(), admission: storedAdmissionSchema.optional() });
export type Entry = z.infer<typeof entrySchema>;

export interface PackFolder extends PackFile {
  path: string;
  /** Undefined for a defect that has not been through admission as it now stands. */
  entryOf(this: void, defect: PackedDefect): Entry | undefined;
}

/** A pack for an application in a folder needs that `app`. */
export function openPack(path: string, app?: App): PackFolder {
  if (!existsSync(join(path, DEFECTS))) {
    const why = existsSync(path)
      ? statSync(path).isDirectory()
        ? `it has no ${DEFECTS}`
        : 'give its folder'
      : 'it does not exist';
    throw new InputError(`${path} is not a fault pack: ${why}`);
  }
  const file = readPackFile(join(path, DEFECTS), app);
  const entries = readRecord(join(path, RECORD));
  const entryOf = (defect: PackedDefect): Entry | undefined =>
    entries.get(defect.name)?.sha256 === hashOf(file, defect) ? entries.get(defect.name) : undefined;
  return { ...file, path, entryOf };
}

/** The pack's admitted defects, in the form that a run's config stores. */
export function admittedPack(pack: PackFolder, app: App = pack.app): FaultPack {
  const { path } = pack;
  if (pack.app.name !== app.name)
    throw new InputError(`${path} is a pack for ${pack.app.name}; add --app ${pack.app.name}`);
  const admitted = pack.defects.flatMap((defect) => {
    const entry = pack.entryOf(defect);
    if (!entry) {
      const folder = folderOf(app)?.path;
      const [orApp, appFlag] = folder === undefined ? ['', ''] : [`, or ${folder} has`, ` --app ${folder}`];
      throw new InputError(
        `${path}: ${defect.name} is new or has changed${orApp}; admit it with: marathon faults validate${appFlag} --fault-pack ${path} --write`,
      );
    }
    return entry.admission ? [{ defect, admission: entry.admission }] : [];
  });
  if (admitted.length === 0) throw new InputError(`${path}: admission has rejected every one of its faults`);
  return packOf(app, pack.name, admitted);
}

export function readPacks(paths: readonly string[], app: App): FaultPack[] {
  const packs = paths.map((path) => admittedPack(openPack(path, app), app));
  const twice = packs.find(({ name }, index) => packs.findIndex((other) => other.name === name) < index);
  if (twice)
    throw new InputError(`two of the fault packs are named ${twice.name}; give each once, and each a name of its own`);
  return packs;
}

/** A defect that has been through admission. It has no `admission` if it was rejected. */
interface Judged {
  defect: PackedDefect;
  admission?: Admission | undefined;
}

export function entryFor(pack: PackFile, { defect, admission }: Judged): Entry {
  return { sha256: hashOf(pack, defect), ...(admission && { admission: toStoredAdmission(admission) }) };
}

export function writeRecord(path: string, entries: readonly (readonly [name: string, Entry])[]): void {
  writeAtomically(join(path, RECORD), jsonByLine(entries));
}

export function recordPathOf(folder: string): string {
  return join(folder, RECORD);
}

/** Makes the folder for a new pack, which only its owner can read. */
export function claimPackFolder(path: string): void {
  makeOutFolder(path, 0o700);
  const taken = readdirSync(path).find((name) => name === DEFECTS || name === RECORD);
  if (taken) throw new InputError(`${path} already has a ${taken}; choose another folder with --out`);
}

export function writePack(path: string, name: string, app: App, judged: readonly Judged[]): void {
  const pack = { name, app, defects: judged.map(({ defect }) => defect) };
  writeRecord(
    path,
    judged.map((each) => [each.defect.name, entryFor(pack, each)]),
  );
  writeFileSync(join(path, DEFECTS), stringify({ name, app: app.name, faults: pack.defects }, { lineWidth: 0 }));
}

function hashOf({ name, app }: PackFile, defect: PackedDefect): string {
  const folder = folderOf(app);
  return sha256(canonicalJson([name, folder ? sourceHashOf(folder) : app.name, defect]));
}

function readRecord(path: string): Map<string, Entry> {
  if (!existsSync(path)) return new Map();
  const text = readText(path);
  try {
    return new Map(Object.entries(z.record(z.string(), entrySchema).parse(JSON.parse(text))));
  } catch {
    throw new InputError(
      `${path} is damaged; delete it, and admit the pack again with marathon faults validate --write`,
    );
  }
}
