import { z } from 'zod';
import { type FolderContents, folderContentsSchema, sourceHashOf } from '../../apps/folder.ts';
import { canonicalJson, sha256 } from '../../common/hash.ts';

/** An application's folder in a run's config. The run keeps a private copy of the contents; a bundle has only the hashes. */
export const storedFolderSchema = z.object({
  sha256: z.string(),
  /** Of what `faults validate` had measured and admitted. */
  faultsSha256: z.string(),
  contents: folderContentsSchema.optional(),
});
export type StoredFolder = z.infer<typeof storedFolderSchema>;

export function storedFolderOf(contents: FolderContents): StoredFolder {
  const faultsSha256 = sha256(canonicalJson([contents.measured, contents.admitted]));
  return { sha256: sourceHashOf(contents), faultsSha256, contents };
}

export function hashesOf({ contents: _private, ...hashes }: StoredFolder): StoredFolder {
  return hashes;
}
