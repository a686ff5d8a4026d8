import { loadApp } from '../../apps/index.ts';
import { must } from '../../common/errors.ts';
import { candidatesOf } from '../../faults/catalogue.ts';
import { packedFault } from '../../faults/packs/pack.ts';
import { serveJobs } from '../worker.ts';
import { admit } from './admit.ts';
import type { AdmissionJob } from './validate.ts';

serveJobs(({ app: name, fault, seed }: AdmissionJob) => {
  const app = loadApp(name);
  const found =
    typeof fault === 'string'
      ? candidatesOf(app).find(({ id }) => id === fault)
      : packedFault(app, fault.pack, fault.defect);
  return admit(app, must(found, 'fault'), seed);
});
