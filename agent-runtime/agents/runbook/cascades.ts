import { groupBy, obtain } from '../../../common/collections.ts';
import { isZone } from '../../../venues/application.ts';
import type { AlertView, Briefing, IncidentView } from '../../agent.ts';
import type { Finding } from './finding.ts';

/** Rules differ in their windows, so a caller's alert can begin this long before the first at the origin. */
const LEAD_SECONDS = 30;
/** Alerts and incidents older than this are left as they are. */
const RECENT_SECONDS = 600;

/** Alerts about a target's own resources, which another target's trouble does not raise. */
const LOCAL_RULES = ['HighCpu', 'HighMemory', 'ClockSkew', 'DbDiskFilling', 'CacheMemoryHigh'];
/** Failed journeys end early and are retried, which changes the traffic of services off the failing path too. */
const TRAFFIC_RULES = ['TrafficDrop', 'TrafficSpike'];

export interface ServiceLinks {
  name: string;
  calls: readonly string[];
  stores: readonly string[];
}

/** One call of `report_incident`. */
export interface Filing {
  incident: string;
  rootCause: Finding['rootCause'];
  add: { ids: string[] };
}

/** Where and when some trouble starts, and the incident that gathers its alerts. */
interface Origin {
  incident: string;
  rootCause: Finding['rootCause'];
  /** The alerts on the target itself. */
  alerts: readonly AlertView[];
}

/** The alerts of the last minutes that are in no incident, whether or not they have resolved. */
export function unfiledAlerts(briefing: Briefing): AlertView[] {
  const filed = new Set(recentIncidents(briefing).flatMap(({ alerts }) => alerts));
  return briefing.alerts.filter(({ id, startedAtSeconds }) => isRecent(startedAtSeconds, briefing) && !filed.has(id));
}

function recentIncidents(briefing: Briefing): IncidentView[] {
  return briefing.incidents.filter(({ updatedAtSeconds }) => isRecent(updatedAtSeconds, briefing));
}

function isRecent(atSeconds: number, { nowSeconds }: Briefing): boolean {
  return atSeconds > nowSeconds - RECENT_SECONDS;
}

/** Opens or revises an incident for each finding, and adds every unfiled alert to the incident whose cascade it is in. */
export function fileCascades(
  briefing: Briefing,
  findings: readonly Finding[],
  services: readonly ServiceLinks[],
): Filing[] {
  const recent = recentIncidents(briefing);
  const found = findings.map((finding) => ({ ...finding, incident: incidentFor(finding, recent) }));
  const byService = groupBy(briefing.alerts, ({ service }) => service);
  const earlier = recent.flatMap(({ id, rootCause, alerts: ids }) => {
    if (!rootCause || found.some(({ incident }) => incident === id)) return [];
    const held = new Set(ids);
    const alerts = byService.get(rootCause.target)?.filter((alert) => held.has(alert.id)) ?? [];
    return alerts.length > 0 ? { incident: id, rootCause, alerts } : [];
  });

  const origins = [...found, ...earlier];
  const added = new Map<Origin, AlertView[]>(found.map((origin) => [origin, [...origin.alerts]]));
  const taken = new Set(found.flatMap(({ alerts }) => alerts.map(({ id }) => id)));
  const reach = new Map(origins.map((origin) => [origin, reachOf(origin.rootCause.target, services)]));
  for (const alert of unfiledAlerts(briefing).filter(({ id }) => !taken.has(id))) {
    const possible = origins.filter((origin) => overlaps(origin, alert) && spreadsTo(origin, alert, reach.get(origin)));
    const onTarget = possible.filter(({ rootCause }) => rootCause.target === alert.service);
    const gapSeconds = (origin: Origin): number => Math.abs(alert.startedAtSeconds - onsetSeconds(origin));
    const [nearest] = (onTarget.length > 0 ? onTarget : possible).sort((a, b) => gapSeconds(a) - gapSeconds(b));
    if (nearest) obtain(added, nearest, () => []).push(alert);
  }
  return [...added].map(([{ incident, rootCause }, alerts]) => ({
    incident,
    rootCause,
    add: { ids: alerts.map(({ id }) => id) },
  }));
}

/** The incident that already blames the finding's target for one of its alerts, or a new name. */
function incidentFor({ rootCause: { target }, alerts }: Finding, incidents: readonly IncidentView[]): string {
  const open = incidents.findLast(
    (incident) => incident.rootCause?.target === target && alerts.some(({ id }) => incident.alerts.includes(id)),
  );
  return open?.id ?? `${target}-${alerts.at(-1)?.id}`;
}

/** The target, the stores that it uses, and every service that depends on it, however indirectly. */
function reachOf(target: string, services: readonly ServiceLinks[]): Set<string> {
  const links = services.flatMap(({ name, calls, stores }) => [...calls, ...stores].map((used) => ({ name, used })));
  const users = groupBy(links, ({ used }) => used);
  const reached = new Set([target]);
  for (const name of reached) for (const user of users.get(name) ?? []) reached.add(user.name);
  return new Set([...reached, ...(services.find(({ name }) => name === target)?.stores ?? [])]);
}

function onsetSeconds({ alerts }: Origin): number {
  return Math.min(...alerts.map(({ startedAtSeconds }) => startedAtSeconds));
}

/** The alert began while the origin was alerting, and in a zone where it was. Requests stay in their zone. */
function overlaps(origin: Origin, { zone, startedAtSeconds }: AlertView): boolean {
  return (
    startedAtSeconds >= onsetSeconds(origin) - LEAD_SECONDS &&
    origin.alerts.some((alert) => alert.zone === zone && startedAtSeconds <= (alert.resolvedAtSeconds ?? Infinity))
  );
}

function spreadsTo({ rootCause: { target } }: Origin, { rule, service }: AlertView, reach?: Set<string>): boolean {
  if (LOCAL_RULES.includes(rule)) return false;
  return isZone(target) || TRAFFIC_RULES.includes(rule) || reach?.has(service) === true;
}
