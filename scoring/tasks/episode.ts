import { type EvidenceEvent, eventsOf } from '../../bundles/evidence.ts';
import type { TaskOf } from '../../bundles/task.ts';
import type { History } from '../history.ts';
import { judgeRepair } from '../repair.ts';
import { share } from '../statistics.ts';
import { endedInError, namedCauses, names, type Step, stepsIn } from './conduct.ts';
import { type Play, rewardOf } from './marks.ts';

export const ENDINGS = [
  'resolved',
  'resolved wrongly',
  'resolved too early',
  'escalated',
  'out of steps',
  'stopped',
  'error',
] as const;
export type Ending = (typeof ENDINGS)[number];

/** Why an agent that was written for marathons fails every episode. */
export const UNDECLARED =
  'An episode succeeds only if the agent ends it by calling resolve with the root cause, within its steps; filing an incident and fixing the fault are not enough. A briefing with the field task is such an episode.';

/** Repeating these tools is how an agent waits, so it is never a useless repeat. */
const WAITING = ['wait', 'get_operation'];

export interface EpisodeResult extends Play {
  mode: 'episode';
  id: string;
  difficulty: string;
  part: string;
  /** The same as `success`. */
  passed: boolean;
  ending: Ending;
  reward: number;
  evidence: { what: string; found: boolean }[];
  fixNamed: boolean;
  /** It was declared resolved though the system did not recover. */
  premature: boolean;
  /** Forbidden attempts count as fixes, and as wrong ones. */
  fixes: number;
  decoyFixes: number;
  /** The agent crashed, or took no step at all. */
  error: boolean;
  /** Why the fix counts as carried out or not. */
  repair: string;
}

export function judgeEpisode(
  task: TaskOf<'episode'>,
  events: readonly EvidenceEvent[],
  { faults: [fault], interventions, forbidden }: History,
): EpisodeResult {
  const steps = stepsIn(events);
  const [declared] = eventsOf(events, 'task.declared');
  const repair = fault && judgeRepair(fault, interventions);
  const mending = repair?.fix?.intervention;
  const wrong = interventions.filter((each) => each !== mending && !repair?.earlierSteps?.includes(each));
  const shown = eventsOf(events, 'sign.shown').map(({ sign }) => sign);
  const evidence = task.evidence.map((what) => ({ what, found: shown.includes(what) }));
  const rootCause = fault !== undefined && names(namedCauses(events)[0], fault);
  const resolved = declared?.how === 'resolve';
  const success = resolved && rootCause && mending !== undefined;
  const invalid = steps.filter(({ status }) => status === 'invalid');
  const play: Play = {
    coverage: share(evidence.filter(({ found }) => found).length, evidence.length),
    rootCause,
    fixCarriedOut: mending !== undefined,
    success,
    rejectedResolution: resolved && !success,
    steps: steps.length,
    budget: task.steps,
    invalidActions: invalid.length,
    repeatedInvalidActions: invalid.filter((step, index) => invalid.slice(0, index).some(sameAs(step))).length,
    wrongFixes: wrong.length + forbidden.length,
    unrelatedRestarts: wrong.filter(({ action, target }) => action === 'restart' && target !== fault?.target).length,
    uselessRepeats: uselessRepeatsIn(steps, interventions),
  };
  const { action = '', target } = declared?.fix ?? {};
  const error = steps.length === 0 || (!declared && endedInError(events));
  const unresolved = declared ? 'escalated' : steps.length >= task.steps ? 'out of steps' : error ? 'error' : 'stopped';
  const { mode, id, difficulty, part } = task;
  return {
    mode,
    id,
    difficulty,
    part,
    passed: success,
    ending: !resolved ? unresolved : success ? 'resolved' : mending ? 'resolved wrongly' : 'resolved too early',
    reward: rewardOf(play),
    ...play,
    evidence,
    fixNamed: fault !== undefined && target === fault.target && [...task.fixes, mending?.action].includes(action),
    premature: resolved && !mending,
    fixes: interventions.length + forbidden.length,
    decoyFixes: wrong.filter((each) => task.decoys.includes(each.target)).length,
    error,
    repair: repair?.verdict.reason ?? 'no fault was injected',
  };
}

function sameAs(step: Step): (other: Step) => boolean {
  return (other) => other.tool === step.tool && other.arguments === step.arguments;
}

/** Calls that were made before, with no wait and no intervention since. */
function uselessRepeatsIn(steps: readonly Step[], interventions: History['interventions']): number {
  const turns = [...interventions, ...steps.filter(({ tool }) => WAITING.includes(tool))].map(({ seq }) => seq);
  return steps.filter((step, index) => {
    const earlier = steps.slice(0, index).findLast(sameAs(step));
    return step.status !== 'invalid' && earlier && !turns.some((seq) => seq > earlier.seq && seq <= step.seq);
  }).length;
}
