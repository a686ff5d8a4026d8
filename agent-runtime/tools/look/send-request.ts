import { z } from 'zod';
import { invalid, knownService } from '../../policy.ts';
import { name, tool, zone } from '../tool.ts';

const MAX_INPUT_CHARS = 4000;

export const sendRequest = tool({
  name: 'send_request',
  kind: 'look',
  description: 'Sends one real request to a route of a service. Routes are the functions that its index.js exports.',
  schema: z.strictObject({
    service: name,
    route: name,
    input: z.record(z.string(), z.unknown()).default({}),
    zone: zone.default('zone-a'),
  }),
  async run({ app, venue }, { service, route, input, zone }) {
    if (JSON.stringify(input).length > MAX_INPUT_CHARS)
      throw invalid(`input may be ${MAX_INPUT_CHARS} characters of JSON at most`);
    const { status, body, durationMs, traceId } = await venue.traffic.send({
      service: knownService(app, service),
      route: route.replace(/^\//, ''),
      input,
      zone,
    });
    return { status, durationMs: Math.round(durationMs), body, traceId };
  },
});
