import { z } from 'zod';
import { toSeconds } from '../../../common/duration.ts';
import { LOG_LEVELS } from '../../../venues/runtime/protocol.ts';
import { knownServiceOrStore } from '../../policy.ts';
import { limit, name, newest, sinceSeconds, tool, zone } from '../tool.ts';

export const getLogs = tool({
  name: 'get_logs',
  kind: 'look',
  description: "Recent log lines of a service's present pods or of a store, newest first.",
  schema: z.strictObject({
    service: name.describe('A service or a store'),
    zone: zone.optional(),
    level: z.enum(LOG_LEVELS).default('debug').describe('This level and above'),
    contains: name.optional(),
    previous: z.boolean().default(false).describe("Read each pod's last terminated container"),
    sinceSeconds,
    limit: limit(40, 200),
  }),
  async run({ app, venue }, { service, zone, level, contains = '', previous, sinceSeconds, limit }) {
    const levels = LOG_LEVELS.slice(LOG_LEVELS.indexOf(level));
    const lines = await venue.telemetry.logs(knownServiceOrStore(app, service), { zone, previous });
    const found = lines.filter(
      (line) =>
        levels.includes(line.level) &&
        line.atMs >= sinceSeconds * 1000 &&
        line.message.toLowerCase().includes(contains.toLowerCase()),
    );
    const { items, omitted } = newest(found, limit);
    return { lines: items.map(({ atMs, ...line }) => ({ atSeconds: toSeconds(atMs), ...line })), omitted };
  },
});
