import { plural } from '../../../common/plural.ts';
import type { AlertNews, AlertView, Briefing, IncidentView, TaskView } from '../../agent.ts';

/** Older alerts and incidents belong to faults that have long expired. `list_alerts` still has them. */
const RECENT_SECONDS = 900;

export function clipped(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, Math.max(0, chars - 8)).toWellFormed()} [cut]`;
}

/** A heading and as many of the first lines as fit, or nothing if there are no lines. */
export function section(heading: string, lines: readonly string[], chars: number): string {
  let left = chars - heading.length - 30;
  const shown = lines.filter((line) => (left -= line.length + 1) >= 0);
  const omitted = lines.length - shown.length;
  return lines.length === 0
    ? ''
    : [heading, ...shown, ...(omitted > 0 ? [`(${omitted} more left out)`] : [])].join('\n');
}

export function paragraphs(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

export function isFiring({ resolvedAtSeconds }: AlertView): boolean {
  return resolvedAtSeconds === null;
}

function alertLine({
  id,
  rule,
  service,
  journey,
  zone,
  value,
  threshold,
  startedAtSeconds,
  resolvedAtSeconds,
}: AlertView): string {
  return `${id} ${rule} ${service}${journey ? `(${journey})` : ''} ${zone} ${value}/${threshold} ${startedAtSeconds}-${resolvedAtSeconds ?? ''}`;
}

function incidentLine({ id, alerts, rootCause, summary, updatedAtSeconds }: IncidentView): string {
  return `${id} at ${updatedAtSeconds} s, cause ${JSON.stringify(rootCause)}, ${clipped(summary ?? 'no summary', 200)}; alerts ${clipped(alerts.join(' '), 400)}`;
}

export function timeLine({ invocation, nowSeconds, date, budgetSeconds }: Briefing): string {
  const today = date ? ` The date is ${date}.` : '';
  return `Invocation ${invocation}. It is ${nowSeconds} s into the run, and you have ${budgetSeconds} s.${today}`;
}

function newsLine({ cursor, previousCursor, fired, resolved }: AlertNews): string {
  const counts = `${plural(fired.length, 'alert')} fired and ${resolved.length} resolved, marked "new" below`;
  return `Since your last briefing (cursor ${previousCursor}), ${counts}. For later changes, call list_alerts with after=${cursor}.`;
}

function taskText({ steps, question, earlier = [] }: TaskView, chars: number): string {
  const said = earlier.map((each) => `You were asked: ${each.question}\nYou answered: ${each.answer ?? '(nothing)'}`);
  return paragraphs(`You have ${steps} steps.`, clipped(said.join('\n'), chars), question && `Question: ${question}`);
}

/** A briefing for a model, with what is new first, and no longer than `chars`, however long the run has lasted. */
export function briefingText(briefing: Briefing, chars: number): string {
  const sinceSeconds = briefing.nowSeconds - RECENT_SECONDS;
  // A task has one briefing for each question, and no earlier one to compare with.
  const news = briefing.task ? undefined : briefing.news;
  const changed = new Set(news && [...news.fired, ...news.resolved]);
  const isNew = ({ id }: AlertView): boolean => changed.has(id);
  const line = (alert: AlertView): string => `${alertLine(alert)}${isNew(alert) ? ' new' : ''}`;
  const alerts = briefing.alerts.toReversed().sort((a, b) => Number(isNew(b)) - Number(isNew(a)));
  const firing = alerts.filter(isFiring);
  const resolved = alerts.filter(
    (alert) => !isFiring(alert) && (isNew(alert) || Number(alert.resolvedAtSeconds) >= sinceSeconds),
  );
  const incidents = briefing.incidents
    .filter(({ updatedAtSeconds }) => updatedAtSeconds >= sinceSeconds)
    .sort((a, b) => b.updatedAtSeconds - a.updatedAtSeconds);
  const operations = briefing.pendingOperations.map(
    ({ id, tool, target, startedAtSeconds }) => `${id} ${tool} on ${target} since ${startedAtSeconds} s`,
  );
  const head = paragraphs(
    timeLine(briefing),
    briefing.task && taskText(briefing.task, 0.3 * chars),
    news && newsLine(news),
    section(
      'Firing alerts (id, rule, target, zone, value/threshold, from-until in seconds):',
      firing.map(line),
      0.55 * chars,
    ) || 'No alert is firing.',
    section('Your recent incidents:', incidents.map(incidentLine), 0.25 * chars),
    section('Your operations that are still running:', operations, 0.05 * chars),
  );
  return paragraphs(head, section('Recently resolved alerts:', resolved.map(line), chars - head.length - 2));
}
