import { z } from 'zod';
import { unique } from '../../../common/collections.ts';
import type { AlertView } from '../../agent.ts';
import { invalid, knownJourney, knownTarget } from '../../policy.ts';
import { matches, name, type ToolContext, zone } from '../tool.ts';

export const MAX_ALERTS = 20_000;

export const alertIds = z.array(name).max(MAX_ALERTS);

/** One flat object, since OpenAI's strict mode cannot take a union of a list and an object. */
export const alertSelector = z
  .strictObject({
    ids: alertIds.optional(),
    service: name.optional().describe('The service, store or zone that the alert is on'),
    journey: name.optional().describe('The user journey that the alert names'),
    zone: zone.optional(),
    sinceSeconds: z.number().nonnegative().optional().describe('Alerts that began at this time in the run or later'),
  })
  .meta({ title: 'AlertSelector' });

/** The ids without repeats. An id that no alert has is an invalid call. */
export function knownAlerts({ alertHistory }: ToolContext, ids: readonly string[]): string[] {
  const unknown = unique(ids).filter((id) => !alertHistory.has(id));
  if (unknown.length > 0) throw invalid(`there is no alert ${unknown.slice(0, 10).join(', ')}`);
  return unique(ids);
}

/** The ids of the run's alerts that match every field of the selector, oldest first. */
export function selectAlerts(
  context: ToolContext,
  selector: z.output<typeof alertSelector>,
  argument: string,
): string[] {
  const { ids, service, journey, zone, sinceSeconds } = selector;
  if ([ids, service, journey, zone, sinceSeconds].every((field) => field === undefined))
    throw invalid(`${argument}: give ids, service, journey, zone or sinceSeconds`);
  if (service !== undefined) knownTarget(context.app, service);
  if (journey !== undefined) knownJourney(context.app, journey);
  const wanted = (alert: Readonly<AlertView>): boolean =>
    matches(service, alert.service) &&
    matches(journey, alert.journey) &&
    matches<string>(zone, alert.zone) &&
    alert.startedAtSeconds >= (sinceSeconds ?? 0);
  const { alertHistory } = context;
  const alerts = ids ? alertHistory.withIds(knownAlerts(context, ids)).filter(wanted) : alertHistory.history(wanted);
  return alerts.map(({ id }) => id);
}
