import { z } from 'zod';
import type { AlertView } from '../../agent.ts';
import { firstThatFit, MAX_RESULT_CHARS } from '../../bound.ts';
import { invalid, knownTarget } from '../../policy.ts';
import { limit, matches, name, newest, sinceSeconds, tool } from '../tool.ts';

/** Beside the alerts, the reply has only a count. */
const ROOM_CHARS = MAX_RESULT_CHARS - 100;

export const listAlerts = tool({
  name: 'list_alerts',
  kind: 'look',
  description:
    'Alerts, newest first, including those that fired since the briefing. While `omitted` is above 0, call again with `before`.',
  schema: z.strictObject({
    state: z.enum(['firing', 'resolved', 'all']).optional().describe('By default firing or, with `after`, all'),
    service: name.optional(),
    before: name.optional().describe('Only alerts older than this one. For the next page, give the last id of a reply'),
    after: z
      .number()
      .int()
      .min(0)
      .optional()
      .describe("Only what fired or resolved after this cursor, oldest first. The reply's cursor goes on from there"),
    sinceSeconds,
    limit: limit(100, 500),
  }),
  run(
    { app, alertHistory },
    { before, after, state = after === undefined ? 'firing' : 'all', service, sinceSeconds, limit },
  ) {
    if (service !== undefined) knownTarget(app, service);
    const wanted = (alert: AlertView): boolean =>
      matches(service, alert.service) &&
      alert.startedAtSeconds >= sinceSeconds &&
      (state === 'all' || (state === 'firing') === (alert.resolvedAtSeconds === null));
    if (after === undefined) {
      const found = olderThan(
        before,
        alertHistory.history((alert) => wanted(alert) || alert.id === before),
      );
      const alerts = firstThatFit(newest(found, limit).items, ROOM_CHARS);
      return { alerts, omitted: found.length - alerts.length };
    }
    if (before !== undefined) throw invalid("before: does not go with after; go on with the reply's cursor");
    const latest = alertHistory.cursor;
    if (after > latest) throw invalid(`after: there is no cursor ${after} yet; the latest is ${latest}`);
    const changes = alertHistory.changedAfter(after).filter(({ alert }) => wanted(alert));
    const alerts = firstThatFit(changes.slice(0, limit).map(({ alert }) => alert));
    const omitted = changes.length - alerts.length;
    return { alerts, omitted, cursor: omitted > 0 ? changes[alerts.length - 1]?.cursor : latest };
  },
});

function olderThan(id: string | undefined, oldestFirst: AlertView[]): AlertView[] {
  if (id === undefined) return oldestFirst;
  const at = oldestFirst.findIndex((alert) => alert.id === id);
  if (at === -1) throw invalid(`before: there is no alert ${id}`);
  return oldestFirst.slice(0, at);
}
