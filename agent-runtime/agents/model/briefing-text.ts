import type { AlertView, Briefing, IncidentView, TaskView } from '../../agent.ts';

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
  zone,
  value,
  threshold,
  startedAtSeconds,
  resolvedAtSeconds,
}: AlertView): string {
  return `${id} ${rule} ${service} ${zone} ${value}/${threshold} ${startedAtSeconds}-${resolvedAtSeconds ?? ''}`;
}

function incidentLine({ id, alerts, rootCause, summary, updatedAtSeconds }: IncidentView): string {
  return `${id} at ${updatedAtSeconds} s, cause ${JSON.stringify(rootCause)}, ${clipped(summary ?? 'no summary', 200)}; alerts ${clipped(alerts.join(' '), 400)}`;
}

export function timeLine({ invocation, nowSeconds, budgetSeconds }: Briefing): string {
  return `Invocation ${invocation}. It is ${nowSeconds} s into the run, and you have ${budgetSeconds} s.`;
}

function taskText({ steps, question, earlier = [] }: TaskView, chars: number): string {
  const said = earlier.map((each) => `You were asked: ${each.question}\nYou answered: ${each.answer ?? '(nothing)'}`);
  return paragraphs(`You have ${steps} steps.`, clipped(said.join('\n'), chars), question && `Question: ${question}`);
}

/** A briefing for a model, newest first and no longer than `chars`, however long the run has lasted. */
export function briefingText(briefing: Briefing, chars: number): string {
  const sinceSeconds = briefing.nowSeconds - RECENT_SECONDS;
  const alerts = briefing.alerts.toReversed();
  const firing = alerts.filter(isFiring);
  const resolved = alerts.filter(({ resolvedAtSeconds }) => (resolvedAtSeconds ?? -Infinity) >= sinceSeconds);
  const incidents = briefing.incidents
    .filter(({ updatedAtSeconds }) => updatedAtSeconds >= sinceSeconds)
    .sort((a, b) => b.updatedAtSeconds - a.updatedAtSeconds);
  const operations = briefing.pendingOperations.map(
    ({ id, tool, target, startedAtSeconds }) => `${id} ${tool} on ${target} since ${startedAtSeconds} s`,
  );
  const head = paragraphs(
    timeLine(briefing),
    briefing.task && taskText(briefing.task, 0.3 * chars),
    section(
      'Firing alerts (id, rule, target, zone, value/threshold, from-until in seconds):',
      firing.map(alertLine),
      0.55 * chars,
    ) || 'No alert is firing.',
    section('Your recent incidents:', incidents.map(incidentLine), 0.25 * chars),
    section('Your operations that are still running:', operations, 0.05 * chars),
  );
  return paragraphs(head, section('Recently resolved alerts:', resolved.map(alertLine), chars - head.length - 2));
}
