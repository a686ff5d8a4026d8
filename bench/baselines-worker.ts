import { serveJobs } from '../orchestrator/worker.ts';
import { REPORTERS } from './cheats/index.ts';
import { type Job, playJob, playWatched } from './played.ts';

/** One agent, or several that only report. */
export type Batch = Omit<Job, 'agent'> & { agents: readonly string[] };

serveJobs(async ({ agents, ...job }: Batch) => {
  const [agent = ''] = agents;
  return REPORTERS.has(agent) ? playWatched(job, agents) : [await playJob({ ...job, agent })];
});
