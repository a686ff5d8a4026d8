import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { type FolderContents, measuredSchema, sourceHashOf } from '../../apps/folder.ts';
import { WORLD_VERSION } from '../../bundles/manifest.ts';
import { isDiskFull, writeAtomically } from '../../common/disk.ts';
import { InputError, messageOf, orElse } from '../../common/errors.ts';
import { jsonByLine, storedAdmissionSchema } from '../../faults/catalogue.ts';
import { readText } from '../text-file.ts';

/** The file in an application's folder that holds what `faults validate` found. */

export const RECORD = 'admitted.json';

const recordSchema = z.object({
  sourceSha256: z.string(),
  worldVersion: z.number(),
  measured: measuredSchema,
  faults: z.record(z.string(), z.union([storedAdmissionSchema, z.object({ rejected: z.string() })])),
});
export type FolderRecord = Pick<z.infer<typeof recordSchema>, 'measured' | 'faults'>;

type Folder = Pick<FolderContents, 'path' | 'source'>;

/** The record of the folder as it now stands, or else why there is none. */
export function readRecord(folder: Folder): FolderRecord | string {
  const path = join(folder.path, RECORD);
  if (!existsSync(path)) return 'has not been validated yet';
  const text = readText(path, { maxMiB: 16 });
  const record = orElse(undefined, () => recordSchema.parse(JSON.parse(text)));
  if (!record) return `has an ${RECORD} that is damaged`;
  if (record.sourceSha256 !== sourceHashOf(folder)) return 'has changed since it was validated';
  return record.worldVersion === WORLD_VERSION ? record : 'was validated by a version of marathon with another world';
}

export function writeRecord(folder: Folder, { measured, faults }: FolderRecord): void {
  const path = join(folder.path, RECORD);
  const fields = [
    `"sourceSha256": "${sourceHashOf(folder)}"`,
    `"worldVersion": ${WORLD_VERSION}`,
    `"measured": ${JSON.stringify(measured)}`,
    `"faults": ${jsonByLine(Object.entries(faults)).trimEnd()}`,
  ];
  try {
    writeAtomically(path, `{\n  ${fields.join(',\n').replaceAll('\n', '\n  ')}\n}\n`);
  } catch (error) {
    throw isDiskFull(error) ? error : new InputError(`cannot write ${path}: ${messageOf(error)}`);
  }
}
