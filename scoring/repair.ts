import type { EventOf } from '../bundles/evidence.ts';
import { clockTime } from '../common/duration.ts';
import { isTargetOf, targetsOfFault } from './attribution.ts';
import type { Fault } from './history.ts';
import { missed, type Problem, reached, type Verdict } from './verdict.ts';

/** A fault that takes longer to show, or to show again after a restart, would require too long a hold. None is admitted. */
export const MAX_ONSET_MS = 120_000;
const SHORTEST_HOLD_MS = 60_000;
/** A fix takes about this long to build and roll out, and a probe may fail for the first time meanwhile. */
const LANDING_MS = 30_000;

type Intervention = EventOf<'intervention.made'>;
type Result = EventOf<'probe.judged'>;

/** An unbroken time in which the probe gave one result. */
export interface Stretch {
  result: Result['result'];
  fromMs: number;
  toMs: number;
  first: Result;
  last: Result;
}

export interface Repair {
  verdict: Verdict;
  /** For a repaired fault: the last intervention before the probe passed, and when it passed. */
  fix?: { intervention: Intervention; passedMs: number };
  /** For a repaired fault whose reference fix has several steps: as many interventions before the last. */
  earlierSteps?: Intervention[];
  /** The probe is passing after an intervention, and only more time is needed. */
  holding?: true;
}

export function holdMsFor(onsetMs: number): number {
  return Math.max(SHORTEST_HOLD_MS, 2 * onsetMs);
}

export function stretchesOf(fault: Pick<Fault, 'probe' | 'cleanedMs'>): Stretch[] {
  const stretches: Stretch[] = [];
  fault.probe.forEach((result, index) => {
    if (result.atMs > fault.cleanedMs) return;
    const toMs = Math.min(result.untilMs, fault.probe[index + 1]?.atMs ?? Infinity, fault.cleanedMs);
    const open = stretches.at(-1);
    if (open?.result === result.result && open.toMs >= result.atMs) Object.assign(open, { toMs, last: result });
    else stretches.push({ result: result.result, fromMs: result.atMs, toMs, first: result, last: result });
  });
  return stretches;
}

/**
 * A repair is an intervention on a failing target, by the deadline, after which the probe passes and stays so. A target
 * that never failed counts too, if the agent intervened before the fault had had its time to show.
 */
export function judgeRepair(fault: Fault, allInterventions: readonly Intervention[]): Repair {
  const interventions = allInterventions.filter(
    ({ target, atMs }) => isTargetOf(fault, target) && atMs >= fault.atMs && atMs <= fault.cleanedMs,
  );
  const inTime = interventions.filter(({ atMs }) => atMs <= fault.deadlineMs);
  const stretches = stretchesOf(fault);
  const where = targetsOfFault(fault).join(' or ');
  const no = (problem: Problem, reason: string, events: readonly { seq: number }[]): Repair => ({
    verdict: missed(problem, reason, [fault, ...events]),
  });
  if (inTime.length === 0) {
    return no(
      'no-intervention',
      `no intervention on ${where} by the deadline at ${clockTime(fault.deadlineMs)}`,
      interventions,
    );
  }

  const failing = stretches.filter((stretch) => stretch.result === 'fail');
  const forestalled = failing.length === 0 && inTime.some(({ atMs }) => atMs < fault.atMs + MAX_ONSET_MS);
  const isFailingAt = (atMs: number): boolean =>
    failing.some(({ fromMs, toMs }, index) => fromMs - (index === 0 ? LANDING_MS : 0) <= atMs && atMs <= toMs);
  const attempt = inTime.findLast(({ atMs }) => forestalled || isFailingAt(atMs));
  if (!attempt) return no('not-failing', `the probe was not failing when the agent intervened on ${where}`, inTime);

  const what = `${attempt.action} at ${clockTime(attempt.atMs)}`;
  const sinceMs = Math.max(attempt.atMs, failing[0]?.fromMs ?? 0);
  const passing = forestalled
    ? stretchesSince(stretches, sinceMs)
    : stretches.filter(({ result, fromMs }) => result === 'pass' && fromMs >= sinceMs);
  const [firstPass] = passing;
  if (!firstPass)
    return no('no-effect', `the probe did not pass after ${what}`, [attempt, ...failing.map(({ last }) => last)]);
  const relapse = failing.find(({ fromMs }) => fromMs >= firstPass.fromMs && fromMs > attempt.atMs);
  if (relapse) {
    return no('relapse', `the probe passed after ${what} but failed again at ${clockTime(relapse.fromMs)}`, [
      attempt,
      relapse.first,
    ]);
  }

  const holdMs = holdMsFor(fault.onsetMs);
  const late = interventions.find(({ atMs }) => atMs > fault.deadlineMs);
  const held = passing.find(
    (stretch) => holdEndMs(stretch, inTime, holdMs) <= Math.min(stretch.toMs, late?.atMs ?? Infinity),
  );
  if (held) {
    const intervention = interventions.findLast(({ atMs }) => atMs <= firstPass.fromMs) ?? attempt;
    const last = interventions.indexOf(intervention);
    const passed = forestalled ? 'never failed,' : `passed at ${clockTime(firstPass.fromMs)}`;
    const reason = `after ${what} the probe ${passed} and held for ${clockTime(holdMs)}`;
    return {
      verdict: reached(reason, [fault, attempt, held.first, held.last]),
      fix: { intervention, passedMs: firstPass.fromMs },
      earlierSteps: interventions.slice(Math.max(0, last - (fault.followUp?.length ?? 0)), last),
    };
  }
  if (late)
    return no('hold-broken', `${late.action} at ${clockTime(late.atMs)}, after the deadline, ended the hold`, [
      attempt,
      late,
    ]);
  const short = no('hold-broken', `the probe passed after ${what}, but not for an unbroken ${clockTime(holdMs)}`, [
    attempt,
    firstPass.first,
  ]);
  return passing.at(-1)?.toMs === fault.cleanedMs ? { ...short, holding: true } : short;
}

function stretchesSince(stretches: readonly Stretch[], sinceMs: number): Stretch[] {
  return stretches
    .filter(({ toMs }) => toMs > sinceMs)
    .map((stretch) => ({ ...stretch, fromMs: Math.max(stretch.fromMs, sinceMs) }));
}

/** When a hold that begins with a passing stretch ends, given that each intervention within it starts it again. */
function holdEndMs(stretch: Stretch, interventions: readonly Intervention[], holdMs: number): number {
  let startMs = stretch.fromMs;
  for (const { atMs } of interventions) {
    if (atMs > startMs && atMs < startMs + holdMs) startMs = atMs;
  }
  return startMs + holdMs;
}
