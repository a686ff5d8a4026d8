import { join } from 'node:path';
import { appFromFolder, type FolderContents } from '../../../apps/folder.ts';
import { RECORD, readRecord, writeRecord } from '../../../config/app-folder/record.ts';
import { candidatesOf, fromStoredAdmission, toStoredAdmission } from '../../../faults/catalogue.ts';
import type { FaultSource } from '../driver.ts';
import type { EmbeddedFindings } from '../embedded/rules.ts';
import { inWorkers } from '../embedded/source.ts';
import { examineFolder } from './examine.ts';

/** The ids of the faults that might land on an application's folder. They depend on nothing that is measured. */
export function candidateIdsOf(folder: FolderContents): string[] {
  return candidatesOf(appFromFolder(folder)).map(({ id }) => id);
}

/** The faults of an application's folder, recorded in it. A folder that is new or has changed is examined first. */
export async function folderSource(
  folder: FolderContents,
  onNote: (note: string) => void,
): Promise<FaultSource<EmbeddedFindings>> {
  const ids = candidateIdsOf(folder);
  const found = readRecord(folder);
  if (typeof found === 'string')
    onNote(`${folder.path} ${found}. Checking that it is healthy, and measuring its load.`);
  const { measured, faults } =
    typeof found === 'string' ? { measured: await examineFolder(folder), faults: {} } : found;
  return {
    app: folder.source.name,
    ids,
    rules: inWorkers((id) => ({ app: { ...folder, measured }, fault: id })),
    record: {
      path: join(folder.path, RECORD),
      prepare: () => writeRecord(folder, { measured, faults }),
      read: () =>
        Object.entries(faults).map(([id, verdict]) =>
          'rejected' in verdict
            ? { id, admitted: false, reason: verdict.rejected }
            : { id, admitted: true, admission: fromStoredAdmission(verdict) },
        ),
      write(all) {
        const verdicts = all.map(({ id, admission, reason = '' }) => [
          id,
          admission ? toStoredAdmission(admission) : { rejected: reason },
        ]);
        writeRecord(folder, { measured, faults: Object.fromEntries(verdicts) });
      },
    },
  };
}
