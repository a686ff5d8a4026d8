import { loadApp } from '../apps/index.ts';
import { catalogueOf } from '../faults/catalogue.ts';
import type { Trial } from '../orchestrator/admission/trial.ts';
import { runTrials } from '../orchestrator/admission/trials.ts';
import { serveJobs } from '../orchestrator/worker.ts';

export interface Job {
  app: string;
  fault: string;
}

serveJobs(async (job: Job) => {
  const app = loadApp(job.app);
  let result: Trial | undefined;
  await runTrials(
    app,
    catalogueOf(app).filter(({ id }) => id === job.fault),
    { onTrial: (trial) => (result = trial) },
  );
  return result;
});
