import { serveJobs } from '../orchestrator/worker.ts';
import { playJob } from './played.ts';

serveJobs(playJob);
