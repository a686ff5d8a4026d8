import { z } from 'zod';
import { knownService } from '../../policy.ts';
import { name, tool } from '../tool.ts';

export const getConfig = tool({
  name: 'get_config',
  kind: 'look',
  description: "A service's settings as deployed in each zone.",
  schema: z.strictObject({ service: name }),
  async run({ app, venue }, { service }) {
    knownService(app, service);
    const workloads = (await venue.workloads.list()).filter((workload) => workload.service === service);
    return { service, settings: Object.fromEntries(workloads.map(({ zone, settings }) => [zone, settings])) };
  },
});
