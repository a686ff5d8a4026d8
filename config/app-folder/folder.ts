import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type FolderContents, NOT_MEASURED } from '../../apps/folder.ts';
import { InputError } from '../../common/errors.ts';
import { MANIFEST, PARTS, readFiles } from './files.ts';
import { readManifest } from './manifest.ts';
import { checkModules } from './modules.ts';
import { type FolderRecord, RECORD, readRecord } from './record.ts';
import { readSettings } from './settings.ts';

/** Opens a folder that holds an application in the built-in form, as `marathon app new` writes it. */

/** Whether a value of `--app` is written as a folder, or names one. */
export function isAppFolder(app: string): boolean {
  return /^\.|\//.test(app) || (/^[^\0]{1,255}$/.test(app) && existsSync(app));
}

/** The folder as its user wrote it, with nothing measured or admitted. It runs the top level of the journeys and the data. */
export function readAppFolder(path: string): FolderContents {
  if (!existsSync(path))
    throw new InputError(`${path}: no such folder; marathon app new ${path} writes an application there`);
  if (!statSync(path).isDirectory()) throw new InputError(`${path}: is a file; name an application's folder`);
  if (!existsSync(join(path, MANIFEST)))
    throw new InputError(`${path} is not an application's folder: it has no ${MANIFEST}`);
  const files = readFiles(path);
  const settings = readSettings(path, files);
  checkModules(path, files, settings);
  return { path, source: readManifest(path, files, settings), measured: NOT_MEASURED, admitted: {} };
}

/** The folder with what `faults validate` has recorded. It throws unless that record is of the folder as it now stands. */
export function validated(folder: FolderContents): FolderContents {
  const record = readRecord(folder);
  if (typeof record === 'string') throw needsValidation(folder, record);
  return withRecord(folder, record);
}

export function withRecord(folder: FolderContents, { measured, faults }: FolderRecord): FolderContents {
  const admitted = Object.entries(faults).filter(([, verdict]) => !('rejected' in verdict));
  return { ...folder, measured, admitted: Object.fromEntries(admitted) };
}

export function needsValidation({ path }: FolderContents, why: string): InputError {
  return new InputError(`${path} ${why}; run marathon faults validate --app ${path}`);
}

/** The folder, and each of its parts, for when an agent is started inside it and so must see the folder itself. */
export function pathsIn({ path }: FolderContents): string[] {
  return [path, ...[...PARTS, RECORD].map((part) => join(path, part))];
}
