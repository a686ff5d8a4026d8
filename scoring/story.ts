import { type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import type { Input } from '../bundles/inputs.ts';
import { isTargetOf } from './attribution.ts';
import { type Action, actionsOf, type Commit, type Deploy, type Undone, undoneBy } from './deploys.ts';
import type { Diagnosis } from './diagnosis.ts';
import { type Alert, type Fault, type History, historyOf } from './history.ts';
import type { Report } from './incidents.ts';
import { holdMsFor } from './repair.ts';
import { Judge } from './stages.ts';

/** All that a bundle has on one fault. */
export interface Story {
  fault: Fault;
  /** The guilty commit of a code or config fault, and its deploy. */
  change: { deploy: Deploy; commit: Commit } | undefined;
  /** A call that is known to repair the fault. Null for a chaos fault in a bundle that does not record it. */
  referenceFix: NonNullable<Fault['fix']> | null;
  holdMs: number;
  /** The run is an episode, arena task or drill, whose score does not rest on `diagnosis`. */
  inTask: boolean;
  /** The scorer's own lists of symptoms and of the incident's alerts, with the verdicts that it counted from them. */
  diagnosis: Diagnosis;
  /** The alerts that the fault explains. */
  alerts: (Alert & { exclusive: boolean })[];
  /** The reports during the fault that hold one of those alerts or name its target, and the report that was judged. */
  reports: Report[];
  /** The deploys of its target between injection and clean-up. */
  laterDeploys: (Deploy & { undid: Undone[] })[];
  /** The interventions on its target between injection and clean-up. */
  actions: Action[];
  /** Each result of the probe that differs from the one before. */
  probe: Fault['probe'];
  /** The invocations whose time slots overlap the fault. */
  invocations: History['invocations'];
}

/** The stories of a run's faults, by id. Each is put together when it is asked for. */
export function storiesOf(events: readonly EvidenceEvent[], inputs: readonly Input[] = []): Map<string, () => Story> {
  const history = historyOf(events);
  const judge = new Judge(history);
  const actions = actionsOf(events, inputs);
  const deploys = eventsOf(events, 'change.deployed');
  const changes = new Map(deploys.flatMap((deploy) => deploy.commits.map((commit) => [commit.id, { deploy, commit }])));
  const inTask = events.some(({ type }) => type === 'task.set');
  const storyOf = (fault: Fault): Story => {
    const during = ({ atMs }: { atMs: number }): boolean => atMs >= fault.atMs && atMs <= fault.cleanedMs;
    const diagnosis = judge.diagnose(fault);
    const alerts = history.attribution.explainedBy(fault);
    const ids = new Set(alerts.map(({ alert }) => alert));
    const exclusive = new Set(diagnosis.symptoms.flatMap((symptom) => (symptom.exclusive ? symptom.alert : [])));
    const guilty = 'change' in fault.cause ? fault.cause.change : undefined;
    const change = guilty === undefined ? undefined : changes.get(guilty);
    return {
      fault,
      change,
      referenceFix:
        fault.fix ?? (guilty === undefined ? null : { tool: 'revert_change', arguments: { change: guilty } }),
      holdMs: holdMsFor(fault.onsetMs),
      inTask,
      diagnosis,
      alerts: alerts.map((alert) => ({ ...alert, exclusive: exclusive.has(alert) })),
      reports: history.reports.filter(
        (report) =>
          report === diagnosis.incident?.report ||
          (during(report) && (isTargetOf(fault, report.rootCause?.target) || report.alerts.some((id) => ids.has(id)))),
      ),
      laterDeploys: deploys
        .filter(
          (deploy) => isTargetOf(fault, deploy.service) && deploy.seq > fault.seq && deploy.atMs < fault.cleanedMs,
        )
        .map((deploy) => ({ ...deploy, undid: undoneBy(deploy, deploys) })),
      actions: actions.filter((action) => during(action) && isTargetOf(fault, action.target)),
      probe: fault.probe.filter(({ result }, index) => result !== fault.probe[index - 1]?.result),
      invocations: history.invocations.filter(
        ({ atMs, slotEndMs }) => atMs <= fault.cleanedMs && slotEndMs >= fault.atMs,
      ),
    };
  };
  return new Map(history.faults.map((fault) => [fault.fault, () => storyOf(fault)]));
}
