import { sourceHashOf } from '../../apps/folder.ts';
import type { Bundle } from '../../bundles/read.ts';
import { InputError } from '../../common/errors.ts';
import { readAppFolder, validated } from './folder.ts';
import { hashesOf, type StoredFolder, storedFolderOf, storedFolderSchema } from './stored.ts';

/** The hashes of the folder that a bundle's application came from. Undefined for any other application. */
export function folderHashesOf({ manifest }: Pick<Bundle, 'manifest'>): StoredFolder | undefined {
  const stored = storedFolderSchema.safeParse(manifest.config.appFolder).data;
  return stored && hashesOf(stored);
}

/** The folder with which a bundle can be played again. It throws unless the folder is as it was for the bundle's run. */
export function folderForBundle(bundle: Pick<Bundle, 'path' | 'manifest'>, path: string): StoredFolder | undefined {
  const wanted = folderHashesOf(bundle);
  if (!wanted) return undefined;
  const folder = readAppFolder(path);
  const { app } = bundle.manifest.config;
  if (folder.source.name !== app)
    throw new InputError(`${bundle.path} is a run of ${String(app)}, and ${folder.path} holds ${folder.source.name}`);
  if (sourceHashOf(folder) !== wanted.sha256) {
    throw new InputError(
      `${folder.path} has changed since ${bundle.path} was made; name a copy of it as it was then, whose admitted.json has the sourceSha256 ${wanted.sha256}`,
    );
  }
  const stored = storedFolderOf(validated(folder));
  if (stored.faultsSha256 === wanted.faultsSha256) return stored;
  throw new InputError(
    `${folder.path} has other admitted faults than when ${bundle.path} was made; put back its admitted.json of that time`,
  );
}
