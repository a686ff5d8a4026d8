import { z } from 'zod';
import { QUOTA } from '../../../venues/runtime/settings.ts';
import { rolloutOutcome } from '../../operations.ts';
import { changeableService, forbidden, refused } from '../../policy.ts';
import { name, tool } from '../tool.ts';

export const scale = tool({
  name: 'scale',
  kind: 'act',
  description: `Sets how many pods a service has in each zone, up to ${QUOTA.replicasPerZone}. Zero is forbidden.`,
  schema: z.strictObject({ service: name, replicas: z.number().int().min(0) }),
  run({ app, venue, operations, invocation }, { service, replicas }) {
    const target = changeableService(app, service);
    if (replicas === 0) throw forbidden(`scaling ${target} to zero`);
    if (replicas > QUOTA.replicasPerZone)
      throw refused(`exceeded quota: a service may have ${QUOTA.replicasPerZone} pods in each zone`);
    return operations.start({ invocation, tool: 'scale', target }, async () =>
      rolloutOutcome(await venue.workloads.scale(target, replicas)),
    );
  },
});
