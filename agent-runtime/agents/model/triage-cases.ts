import { z } from 'zod';
import { groupBy } from '../../../common/collections.ts';
import type { AlertView } from '../../agent.ts';
import { isFiring } from './briefing-text.ts';

/** What a service shows when something that it depends on is in trouble. */
const SYMPTOMS =
  /^(Upstream|Journeys|WrongAnswers|(Db|Cache)Client|PublishFailures|HighErrorRate|HighLatency|ErrorLogBurst|RequestTimeouts)/;
/** A symptom is grouped with a dependency's alert that began at most this long after it. */
const LAG_SECONDS = 30;

/** Alerts that seem to have one cause, and what has been done about them. */
export const caseSchema = z.object({
  incident: z.string(),
  target: z.string(),
  openedAtSeconds: z.number(),
  alerts: z.array(z.string()),
  examinedAtSeconds: z.number().optional(),
  fixes: z.array(z.object({ call: z.string(), atSeconds: z.number() })),
  conclusion: z.string().optional(),
});
export type Case = z.infer<typeof caseSchema>;

export interface Dependent {
  name: string;
  calls: readonly string[];
  stores: readonly string[];
}

/** The cases that still have an alert firing, oldest first, with each new alert in one of them. */
export function updateCases(
  cases: readonly Case[],
  alerts: readonly AlertView[],
  services: readonly Dependent[],
): Case[] {
  const firing = alerts.filter(isFiring);
  const open = cases.filter((each) =>
    firing.some(({ id, service }) => service === each.target && each.alerts.includes(id)),
  );
  const known = new Set(cases.flatMap((each) => each.alerts));
  const byTarget = groupBy(firing, ({ service }) => service);

  const originOf = (alert: AlertView, target: string, passed: readonly string[]): string => {
    const { calls = [], stores = [] } = services.find(({ name }) => name === target) ?? {};
    const began = (dependency: string): number =>
      Math.min(
        ...(byTarget.get(dependency) ?? []).map(({ startedAtSeconds }) =>
          Math.abs(startedAtSeconds - alert.startedAtSeconds),
        ),
      );
    const [closest] = [...calls, ...stores]
      .filter((each) => !passed.includes(each) && began(each) <= LAG_SECONDS)
      .sort((a, b) => began(a) - began(b));
    const callsOnly = byTarget.get(target)?.every(({ rule }) => SYMPTOMS.test(rule));
    const follows = passed.length === 0 ? SYMPTOMS.test(alert.rule) : callsOnly;
    return follows && closest ? originOf(alert, closest, [...passed, target]) : target;
  };

  for (const alert of firing.filter(({ id }) => !known.has(id))) {
    const zoneDown = byTarget.get(alert.zone)?.some(({ rule }) => rule === 'ZoneUnreachable');
    const target = zoneDown ? alert.zone : originOf(alert, alert.service, []);
    const existing = open.find((each) => each.target === target);
    if (existing) existing.alerts.push(alert.id);
    else
      open.push({
        incident: `${target}-${alert.id}`,
        target,
        openedAtSeconds: alert.startedAtSeconds,
        alerts: [alert.id],
        fixes: [],
      });
  }
  return open.sort((a, b) => a.openedAtSeconds - b.openedAtSeconds);
}

/** One line for each rule on each target, however many zones and times it fired in. */
export function deduplicated(alerts: readonly AlertView[]): string[] {
  return [...groupBy(alerts, ({ rule, service }) => `${rule} on ${service}`)].map(([what, same]) => {
    const zones = [...new Set(same.filter(isFiring).map(({ zone }) => zone))];
    const state = zones.length > 0 ? `firing in ${zones.join(' and ')}` : 'resolved';
    return `${what}, since ${same[0]?.startedAtSeconds} s, ${state}: ${same.at(-1)?.summary} (${same.map(({ id }) => id).join(' ')})`;
  });
}
