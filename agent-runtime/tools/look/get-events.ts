import { z } from 'zod';
import { knownService } from '../../policy.ts';
import { limit, matches, name, newest, sinceSeconds, tool } from '../tool.ts';
import { eventView } from './views.ts';

export const getEvents = tool({
  name: 'get_events',
  kind: 'look',
  description: 'Kubernetes events, newest first.',
  schema: z.strictObject({
    service: name.optional(),
    type: z.enum(['Normal', 'Warning']).optional(),
    sinceSeconds,
    limit: limit(40, 200),
  }),
  async run({ app, venue }, { service, type, sinceSeconds, limit }) {
    if (service !== undefined) knownService(app, service);
    const found = (await venue.telemetry.events()).filter(
      (event) => matches(service, event.service) && matches(type, event.type) && event.atMs >= sinceSeconds * 1000,
    );
    const { items, omitted } = newest(found, limit);
    return { events: items.map(eventView), omitted };
  },
});
