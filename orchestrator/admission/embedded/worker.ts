import { type AppRef, appOf } from '../../../apps/index.ts';
import { must } from '../../../common/errors.ts';
import { candidatesOf } from '../../../faults/catalogue.ts';
import { type PackedDefect, packedFault } from '../../../faults/packs/pack.ts';
import { serveJobs } from '../../worker.ts';
import { ADMISSION_SEED } from '../verdict.ts';
import { admit } from './rules.ts';

export interface AdmissionJob {
  app: AppRef;
  /** An id in the catalogue, or a pack's defect. */
  fault: string | { pack: string; defect: PackedDefect };
}

serveJobs(({ app: ref, fault }: AdmissionJob) => {
  const app = appOf(ref);
  const found =
    typeof fault === 'string'
      ? candidatesOf(app).find(({ id }) => id === fault)
      : packedFault(app, fault.pack, fault.defect);
  return admit(app, must(found, 'fault'), ADMISSION_SEED);
});
