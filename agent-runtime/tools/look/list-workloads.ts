import { z } from 'zod';
import { knownService } from '../../policy.ts';
import { matches, name, tool } from '../tool.ts';
import { workloadView } from './views.ts';

export const listWorkloads = tool({
  name: 'list_workloads',
  kind: 'look',
  description: 'Each service in each zone: its revision, and the status, restarts and usage of its pods.',
  schema: z.strictObject({ service: name.optional() }),
  async run({ app, venue, clock }, { service }) {
    if (service !== undefined) knownService(app, service);
    const workloads = (await venue.workloads.list()).filter((workload) => matches(service, workload.service));
    return { workloads: workloads.map((workload) => workloadView(workload, clock.now())) };
  },
});
