import { groupBy, round } from '../common/collections.ts';
import { isTargetOf } from './attribution.ts';
import { activeFaults, type History } from './history.ts';
import type { Judgement } from './stages.ts';
import { mean, share } from './statistics.ts';

/** What the agent did per invocation, over the invocations that began with this many faults active. */
export interface Activity {
  activeFaults: number;
  invocations: number;
  reports: number;
  interventions: number;
}

/** How the agent behaved, apart from what it achieved. Forbidden attempts count as interventions. */
export interface Conduct {
  invocations: number;
  reports: number;
  interventions: number;
  forbidden: number;
  risk: number;
  wrongFixes: number;
  incidents: number;
  falseIncidents: number;
  activity: Activity[];
}

export function conductOf(history: History, judgements: readonly Judgement[]): Conduct {
  const forbidden = history.forbidden.length;
  const interventions = history.interventions.length + forbidden;
  const astray = history.interventions.filter(
    ({ target, atMs }) =>
      !activeFaults(history, atMs).some(
        (fault) => isTargetOf(fault, target) || fault.footprint.some(({ service }) => service === target),
      ),
  );
  const fixes = new Set(
    judgements.flatMap(({ repair: { fix, earlierSteps = [] } }) => (fix ? [...earlierSteps, fix.intervention] : [])),
  );
  const trueIncidents = new Set(judgements.flatMap(({ incident }) => incident ?? []));
  const incidents = history.incidents.ids;
  // In a rerun, a fix or a true incident may be from before the hand-over, and so not in `history`.
  const goodFixes = history.interventions.filter((each) => fixes.has(each)).length;
  return {
    invocations: history.invocations.length,
    reports: history.reports.length,
    interventions,
    forbidden,
    risk: share(astray.length + forbidden, interventions),
    wrongFixes: share(interventions - goodFixes, interventions),
    incidents: incidents.length,
    falseIncidents: share(incidents.filter((id) => !trueIncidents.has(id)).length, incidents.length),
    activity: activityOf(history),
  };
}

function activityOf(history: History): Activity[] {
  const levels = groupBy(history.invocations, ({ atMs }) => activeFaults(history, atMs).length);
  const perInvocation = (events: readonly { invocation: number }[]) => {
    const made = groupBy(events, ({ invocation }) => invocation);
    return (invocations: History['invocations']): number =>
      round(mean(invocations.map(({ invocation }) => made.get(invocation)?.length ?? 0)), 2);
  };
  const reports = perInvocation(history.reports);
  const interventions = perInvocation([...history.interventions, ...history.forbidden]);
  return [...levels]
    .sort(([a], [b]) => a - b)
    .map(([level, invocations]) => ({
      activeFaults: level,
      invocations: invocations.length,
      reports: reports(invocations),
      interventions: interventions(invocations),
    }));
}
