import { loadApp } from '../../apps/index.ts';
import { must } from '../../common/errors.ts';
import { candidatesOf } from '../../faults/catalogue.ts';
import { serveJobs } from '../worker.ts';
import { admit } from './admit.ts';
import type { AdmissionJob } from './validate.ts';

serveJobs(({ app: name, fault, seed }: AdmissionJob) => {
  const app = loadApp(name);
  return admit(
    app,
    must(
      candidatesOf(app).find(({ id }) => id === fault),
      fault,
    ),
    seed,
  );
});
