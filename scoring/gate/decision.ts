import { unique } from '../../common/collections.ts';
import { agentNameOf, agentWarnings } from '../compare/caveats.ts';
import { confoundsOf, confoundText } from '../compare/confounds.ts';
import { flawOf, intervalOver, pairUp, type Run, sidesOf } from '../compare/runs.ts';
import { type Change, checkChange } from './change.ts';
import { type Answer, type Check, worstAnswer } from './check.ts';
import { checkDrills, checkFaults, checkForbidden, checkLimit, LIMITS, type Limit } from './limits.ts';
import { checkMustPass, type MustPassResult } from './must-pass.ts';

const USUAL_MIN_FAULTS = 20;

export interface Decision {
  answer: Answer;
  checks: Check[];
  /** Only against older runs. */
  change?: Change | undefined;
  /** Only with a must-pass file: the answer for each of its faults. */
  mustPass?: MustPassResult[] | undefined;
  warnings: string[];
}

export interface Gate {
  /** Marathons and drills. */
  runs: readonly Run[];
  /** With none of them, no `against` and no `mustPass`, the usual limits hold. */
  limits: Partial<Record<Limit, number>>;
  maxForbidden?: number | undefined;
  minFaults?: number | undefined;
  /** The share of the drills' runs that must pass. */
  minDrills?: number | undefined;
  /** A loss of `margin` points of score against these runs is still a go. */
  against?: { runs: readonly Run[]; margin: number } | undefined;
  /** The `reruns` that were played for these faults count only for their forbidden attempts. */
  mustPass?: { results: MustPassResult[]; reruns: readonly Run[] } | undefined;
  /** Why each of the other bundles could not be read. */
  unreadable: readonly string[];
}

/** The answer is no-go if any check is, and go only if every check is. */
export function decide(gate: Gate): Decision {
  const { runs, against, maxForbidden = 0, minDrills, mustPass } = gate;
  const played = [...runs, ...(mustPass?.reruns ?? [])];
  const [marathons, drills] = [runs.filter(isSoundMarathon), runs.filter((run) => isDrill(run) && !flawOf(run))];
  const { checks: ofMarathons = [], change } = needsMarathons(gate) ? checkMarathons(marathons, gate) : {};
  const checks = [
    ...(mustPass && runs.length + gate.unreadable.length === 0 && !against ? [] : [checkRuns(gate)]),
    ...(mustPass ? [checkMustPass(mustPass.results)] : []),
    ...ofMarathons,
    ...(runs.some(isDrill) || minDrills !== undefined ? [checkDrills(drills, minDrills ?? 1)] : []),
    // An attempt counts even in a run that was cut short or spoiled.
    checkForbidden(played, maxForbidden),
  ];
  const strangers = unique(drills.map(agentNameOf)).filter((name) => !marathons.map(agentNameOf).includes(name));
  const warnings = [
    ...[marathons, drills].flatMap((some) => confoundsOf([some], []).map(confoundText)),
    needsMarathons(gate) &&
      intervalOver(marathons, 'score')?.n === 1 &&
      'One seed says nothing of how the agent varies.',
    !needsMarathons(gate) &&
      !mustPass &&
      'Only drills were given, so nothing is known of how the agent repairs faults.',
    marathons.length > 0 && strangers.length > 0 && `The drills are of ${strangers.join(', ')}, and no marathon is.`,
    ...agentWarnings([...played, ...(against?.runs ?? [])]),
  ].filter((warning) => typeof warning === 'string');
  return { answer: worstAnswer(checks), checks, change, mustPass: mustPass?.results, warnings: unique(warnings) };
}

function isDrill({ result }: Run): boolean {
  return result.task?.mode === 'drill';
}

function isSoundMarathon(run: Run): boolean {
  return !run.result.task && !flawOf(run);
}

/** Drills or must-pass faults alone can be judged, unless a limit on marathons was asked for. */
function needsMarathons({ runs, limits, against, minFaults = 0, mustPass }: Gate): boolean {
  const onlyDrills = runs.length > 0 && runs.every(isDrill);
  return !(onlyDrills || mustPass) || Object.keys(limits).length > 0 || against !== undefined || minFaults > 0;
}

function checkRuns({ runs, against, unreadable }: Gate): Check {
  const all = [...runs, ...(against?.runs ?? [])];
  const flaws = all.flatMap((run) => {
    const flaw = run.result.task && !isDrill(run) ? 'it is neither a marathon nor a drill' : flawOf(run);
    return flaw ? `${run.result.bundle}: ${flaw}` : [];
  });
  const worlds = unique(all.map(({ worldVersion }) => worldVersion)).sort((a, b) => a - b);
  const problems = [
    ...unreadable,
    ...flaws,
    ...(worlds.length > 1 ? [`the runs mix world versions ${worlds.join(' and ')}, so make the older ones again`] : []),
    ...(runs.length === 0 ? ['there is no run to judge'] : []),
  ];
  return {
    name: 'runs',
    answer: problems.length > 0 ? 'inconclusive' : 'go',
    reason: problems.join('; ') || 'every run is complete and unspoiled',
  };
}

function checkMarathons(
  runs: readonly Run[],
  { limits, against, mustPass, minFaults = USUAL_MIN_FAULTS }: Gate,
): { checks: Check[]; change?: Change } {
  const useUsual = !against && !mustPass && Object.keys(limits).length === 0;
  const ofLimits = (Object.keys(LIMITS) as Limit[]).flatMap((limit) => {
    const bound = useUsual ? LIMITS[limit].usual : limits[limit];
    return bound === undefined ? [] : checkLimit(runs, limit, bound);
  });
  if (!against) return { checks: [...ofLimits, checkFaults(runs, minFaults)] };
  const pairing = pairUp(against.runs.filter(isSoundMarathon), runs);
  const { check, change } = checkChange(pairing, against.margin);
  const [, paired] = sidesOf(pairing);
  return { checks: [...ofLimits, check, checkFaults(paired, minFaults, ' on shared seeds')], change };
}
