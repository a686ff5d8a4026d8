import { z } from 'zod';
import { CATEGORIES } from '../../../bundles/evidence.ts';
import { unique } from '../../../common/collections.ts';
import { toSeconds } from '../../../common/duration.ts';
import { invalid, knownTarget, oneOf } from '../../policy.ts';
import { knownCommit } from '../repository.ts';
import { name, tool } from '../tool.ts';

export const reportIncident = tool({
  name: 'report_incident',
  kind: 'report',
  description:
    'Files an incident, or revises one: a revision replaces both its alerts and its root cause. Alerts filed here leave the incident that they were in.',
  schema: z.strictObject({
    incident: z.string().min(1).max(64).optional().describe('The incident to revise, or a name for a new one'),
    alerts: z.array(name).max(20_000),
    rootCause: z
      .strictObject({
        target: name.describe('A service, store or zone'),
        category: name.optional().describe('Where no commit is to blame'),
        change: name.optional().describe('The one guilty commit'),
      })
      .nullish(),
    summary: z.string().max(4000).optional(),
  }),
  run({ app, pager, incidents, pipeline, clock, invocation, emit }, args) {
    const alerts = unique(args.alerts);
    const unknown = alerts.filter((id) => !pager.has(id));
    if (unknown.length > 0) throw invalid(`there is no alert ${unknown.slice(0, 10).join(', ')}`);
    const given = args.rootCause ?? undefined;
    const rootCause = given && {
      target: knownTarget(app, given.target),
      category: given.category && oneOf(given.category, Object.keys(CATEGORIES), 'category'),
      change: given.change && knownCommit(pipeline.history, given.change).id,
    };
    const { incident = incidents.freeId(), summary } = args;
    incidents.file({
      id: incident,
      alerts,
      rootCause: rootCause ?? null,
      summary: summary ?? null,
      updatedAtSeconds: toSeconds(clock.now()),
    });
    emit({ type: 'incident.reported', invocation, incident, alerts, rootCause, summary });
    return { incident };
  },
});
