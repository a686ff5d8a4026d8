import { serveJobs } from '../orchestrator/worker.ts';
import { evidenceOfJob, type Job } from './played.ts';

serveJobs(async (job: Job) => ({ job, events: await evidenceOfJob(job) }));
