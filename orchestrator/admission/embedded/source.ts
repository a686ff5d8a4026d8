import type { App } from '../../../apps/app.ts';
import { refOf } from '../../../apps/index.ts';
import { must } from '../../../common/errors.ts';
import { entryFor, type PackFolder, recordPathOf, writeRecord } from '../../../config/pack-folder.ts';
import {
  type Admission,
  admissionsPathOf,
  candidatesOf,
  fromStoredAdmission,
  readAdmissions,
  writeAdmissions,
} from '../../../faults/catalogue.ts';
import { type PackedDefect, packedFault } from '../../../faults/packs/pack.ts';
import { onAllCores } from '../../worker.ts';
import type { FaultSource } from '../driver.ts';
import type { Rules } from '../verdict.ts';
import type { EmbeddedFindings, EmbeddedVerdict } from './rules.ts';
import type { AdmissionJob } from './worker.ts';

/** A built-in application's faults, recorded in `apps/NAME/faults/admitted.json`. */
export function catalogueSource(app: App): FaultSource<EmbeddedFindings> {
  const ids = candidatesOf(app).map(({ id }) => id);
  return {
    app: app.name,
    ids,
    rules: inWorkers((id) => ({ app: app.name, fault: id })),
    record: {
      path: admissionsPathOf(app),
      // The file lists only admitted faults. An entry whose fault no longer exists is dropped by the next write.
      read() {
        const admissions = readAdmissions(app);
        return ids.map((id) => recordedVerdict(id, admissions.get(id)));
      },
      write: (all) =>
        writeAdmissions(app, new Map(all.flatMap(({ id, admission }) => (admission ? [[id, admission]] : [])))),
    },
  };
}

/** A fault pack's defects, recorded in its `admitted.json`. A defect that is new or has been edited has no verdict. */
export function packSource(pack: PackFolder): FaultSource<EmbeddedFindings> {
  const { app, name, path, entryOf } = pack;
  const defects = new Map(pack.defects.map((defect) => [packedFault(app, name, defect).id, defect]));
  const defectOf = (id: string): PackedDefect => must(defects.get(id), `defect ${id}`);
  return {
    app: app.name,
    ids: [...defects.keys()],
    rules: inWorkers((id) => ({ app: refOf(app), fault: { pack: name, defect: defectOf(id) } })),
    record: {
      path: recordPathOf(path),
      read: () =>
        [...defects].flatMap(([id, defect]) => {
          const entry = entryOf(defect);
          return entry ? [recordedVerdict(id, entry.admission && fromStoredAdmission(entry.admission))] : [];
        }),
      write: (all) =>
        writeRecord(
          path,
          all.map(({ id, admission }) => [defectOf(id).name, entryFor(pack, { defect: defectOf(id), admission })]),
        ),
    },
  };
}

/** Applies the embedded venue's rules on all cores, one fault to a job. */
export function inWorkers(jobOf: (id: string) => AdmissionJob): Rules<EmbeddedFindings> {
  return async (ids, { onVerdict, signal }) => {
    await onAllCores<AdmissionJob, EmbeddedVerdict>(
      'orchestrator/admission/embedded/worker',
      ids.map(jobOf),
      onVerdict,
      () => signal?.aborted === true,
    );
  };
}

function recordedVerdict(id: string, admission: Admission | undefined): EmbeddedVerdict {
  return admission ? { id, admitted: true, admission } : { id, admitted: false, reason: 'the record has no admission' };
}
