import { eventsOf } from '../../bundles/evidence.ts';
import { type Bundle, readBundle } from '../../bundles/read.ts';
import { sum } from '../../common/collections.ts';
import { clockTime } from '../../common/duration.ts';
import { InputError, messageOf, must } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { type MustPassEntry, readMustPassFile } from '../../config/must-pass-file.ts';
import {
  partsFor,
  type RerunSettings,
  type ResolvedRerun,
  rerunObstacle,
  rerunOf,
} from '../../config/rerun-options.ts';
import { flawOf, type Run, runOf } from '../../scoring/compare/runs.ts';
import type { Gate } from '../../scoring/gate/decision.ts';
import { judgeRequired, type MustPassResult, type RequiredFault } from '../../scoring/gate/must-pass.ts';
import { scoreBundle } from '../../scoring/score.ts';
import { runRerun, workspaceAtHandOver } from '../runs/rerun.ts';
import type { SessionOptions } from '../runs/session.ts';

/** Answers for each fault of a must-pass file: by rerunning it, or from runs that have been made. */

export type MustPassControls = Pick<SessionOptions, 'agent' | 'signal' | 'announce' | 'onNote'>;
type Answers = NonNullable<Gate['mustPass']>;

/** An entry of the file, with its recorded run. */
export interface Required extends MustPassEntry {
  where: string;
  parent: Bundle;
  worldKey: string;
}

export function readEntries(path: string): Required[] {
  return readMustPassFile(path).map((entry) =>
    naming(entry.where, () => {
      const parent = readBundle(entry.bundle);
      return { ...entry, parent, worldKey: runIn(parent).worldKey };
    }),
  );
}

export function readMustPass(path: string): Required[] {
  const entries = readEntries(path);
  if (entries.length === 0) throw new InputError(`${path}: lists no fault; marathon diff --must-pass adds some`);
  return entries;
}

/** Only sound, whole runs count. */
export function mustPassIn(entries: readonly Required[], runs: readonly Run[]): Answers {
  const results = entries.flatMap((entry) => {
    const same = runs.filter((run) => run.worldKey === entry.worldKey && !flawOf(run));
    const otherwise =
      same.length > 0 ? 'the runs leave it out' : 'no whole run has its seed, schedule and world version';
    return faultsOf(entry).map((fault) => judgeRequired(fault, same, otherwise));
  });
  return { results, reruns: [] };
}

/**
 * Plays one rerun for each entry, and further ones for the faults that were not won, up to `attempts`. Every entry is
 * checked before the first is played. `--max-cost` holds for all the reruns together.
 */
export async function rerunMustPass(
  entries: readonly Required[],
  settings: RerunSettings,
  attempts: number,
  controls: MustPassControls,
): Promise<Answers> {
  const plans = entries.map((entry) => ({ entry, plan: naming(entry.where, () => planOf(entry, settings)) }));
  const reruns: Run[] = [];
  const results: MustPassResult[] = [];
  for (const { entry, plan } of plans) {
    const unplayed = (reason: string): MustPassResult[] =>
      faultsOf(entry).map((each) => judgeRequired(each, [], reason));
    if (typeof plan === 'string') {
      results.push(...unplayed(`${entry.bundle} cannot be rerun. ${plan}`));
      continue;
    }
    let answers = unplayed('the gate was interrupted, or had reached --max-cost');
    for (let attempt = 1; attempt <= attempts; attempt++) {
      const faults = answers.filter(({ answer }) => answer !== 'go').map(({ id }) => id);
      const affordable = withCostLeft(settings, reruns);
      if (faults.length === 0 || !affordable || controls.signal?.aborted) break;
      const run = await play(rerunOf(entry.parent, { ...entry, faults, fromMs: plan.fromMs }, affordable), controls);
      reruns.push(run);
      answers = answers.map((earlier) => afterAttempt(earlier, run));
    }
    results.push(...answers);
  }
  return { results, reruns };
}

/** The hand-over, which is the same in every attempt, or why the entry cannot be rerun. */
function planOf(entry: Required, settings: RerunSettings): { fromMs: number } | string {
  const obstacle = rerunObstacle(entry.parent, partsFor(entry.parent, settings));
  if (obstacle) return obstacle;
  const rerun = must(rerunOf(entry.parent, entry, settings).spec.config.rerun, 'rerun');
  workspaceAtHandOver(entry.parent, rerun);
  return { fromMs: rerun.handOverMs };
}

async function play({ parent, spec, ...launch }: ResolvedRerun, controls: MustPassControls): Promise<Run> {
  const { agent, signal, announce, onNote } = controls;
  const { faults, handOverMs } = must(spec.config.rerun, 'rerun');
  const onPlanned = (path: string): void =>
    onNote?.(`Rerunning ${plural(faults.length, 'fault')} of ${parent.path} from ${clockTime(handOverMs)}, in ${path}`);
  const { bundle } = await runRerun(parent, spec, { ...launch, agent, signal, announce, onNote, onPlanned });
  return runIn(readBundle(bundle));
}

/** A win stands, and so does a loss unless the attempt judged the fault again. */
function afterAttempt(earlier: MustPassResult, run: Run): MustPassResult {
  if (earlier.answer === 'go') return earlier;
  const { spoiled, leftOut, notes } = run.result;
  const why = spoiled
    ? 'the rerun is spoiled by an error of the harness or an outage of the provider'
    : (notes.find((note) => note.startsWith('Incomplete')) ?? leftOut.find(({ id }) => id === earlier.id)?.error);
  const judged = judgeRequired(earlier, [run], why ?? 'the rerun left it out');
  const result: MustPassResult =
    spoiled && why && judged.answer === 'no-go' ? { ...judged, answer: 'inconclusive', reason: why } : judged;
  return result.answer === 'inconclusive' && earlier.answer === 'no-go' ? earlier : result;
}

/** The settings with what the reruns so far have left of `--max-cost`. Undefined if they have left nothing. */
function withCostLeft(settings: RerunSettings, reruns: readonly Run[]): RerunSettings | undefined {
  const { given } = settings;
  if (given.options.maxCost === undefined) return settings;
  const maxCost = given.options.maxCost - sum(reruns.map(({ result }) => result.costUsd ?? 0));
  return maxCost > 0 ? { ...settings, given: { ...given, options: { ...given.options, maxCost } } } : undefined;
}

function faultsOf({ parent: { events }, faults }: Required): RequiredFault[] {
  const { app, seed } = must(eventsOf(events, 'run.started')[0], 'start of the run');
  const injected = eventsOf(events, 'fault.injected');
  return faults.map((id) => {
    const fault = injected.find((each) => each.fault === id);
    return { app, seed, id, what: fault ? `${fault.mechanism} on ${fault.target}` : null };
  });
}

function runIn(bundle: Bundle): Run {
  return runOf(scoreBundle(bundle), bundle);
}

/** Puts an entry's file and line before an error about it. */
function naming<T>(where: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new InputError(`${where}: ${messageOf(error)}`);
  }
}
