import type { Answer } from '../../../agent-runtime/agents/oracle.ts';
import type { App } from '../../../apps/app.ts';
import { MINUTE, toSeconds } from '../../../common/duration.ts';
import { must } from '../../../common/errors.ts';
import type { Admission } from '../../../faults/catalogue.ts';
import type { Fault, Read } from '../../../faults/fault.ts';
import { showsSign } from '../../../faults/reads.ts';
import { STEP_OF_A_FIX_MS } from '../../../schedules/schedule.ts';
import type { History } from '../../../scoring/history.ts';
import { judgeRepair, stretchesOf } from '../../../scoring/repair.ts';
import { INJECT_AT_MS, PLANT_AT_MS, playAlone, rejectUnless, STEP_MS, type TrialScript } from './play-alone.ts';
import { gapInTrail } from './trail.ts';

/** How long a residue must keep the probe failing after the code has been mended. */
const OUTLASTS_MS = 3 * MINUTE;

type Trial = Pick<TrialScript, 'actions' | 'gapMs' | 'beforeAction'> & { steps: number };
type Play = (trial: Trial) => Promise<History>;

/** Proves that the reference fix and its equals earn the repair, and that going back does not where it is meant to fail. */
export async function checkFixes(app: App, fault: Fault, seed: number, admission: Admission): Promise<void> {
  const { onsetMs, firstAlertMs } = admission;
  const actAtMs = INJECT_AT_MS + Math.ceil(Math.max(onsetMs, firstAlertMs) / STEP_MS + 1) * STEP_MS;
  // The last step comes at the deadline itself, to prove that a schedule reserves enough time for a late fix.
  const play: Play = ({ steps, gapMs = STEP_OF_A_FIX_MS, ...script }) =>
    playAlone(app, fault, seed, {
      ...script,
      onsetMs,
      actAtMs,
      gapMs,
      lifetimeMs: actAtMs - INJECT_AT_MS + (steps - 1) * gapMs,
    });

  const { followUp = [], otherFixes = [] } = await checkReferenceFix(play, fault, actAtMs);
  for (const [index, { tool }] of otherFixes.entries()) {
    const actions = (answer: Answer): Answer['fix'][] => [
      must(answer.otherFixes?.[index], 'fix'),
      ...(answer.followUp ?? []),
    ];
    const { reached, reason } = verdictOf(await play({ steps: 1 + followUp.length, actions }));
    rejectUnless(reached, `its other fix, by ${tool}, does not repair it: ${reason}`);
  }

  const checkFails = async (
    calls: (answer: Answer) => Answer['fix'][],
    count: number,
    reason: string,
  ): Promise<void> => {
    const actions = (answer: Answer): Answer['fix'][] => [...calls(answer), ...(answer.followUp ?? [])];
    rejectUnless(!verdictOf(await play({ steps: count + followUp.length, actions })).reached, reason);
  };
  if (fault.needsForwardPatch) {
    const revert = ({ rootCause: { change } }: Answer): Answer['fix'][] => [
      { tool: 'revert_change', arguments: { change } },
    ];
    await checkFails(revert, 1, 'a revert repairs it, though a later commit is meant to depend on it');
  }
  if (fault.shipsWithNeededChange) {
    // The first rollback takes out only the commit on top, if there is one.
    const rollbacks = Array.from({ length: fault.needsForwardPatch ? 2 : 1 }, () => ({
      tool: 'rollback',
      arguments: { service: fault.target },
    }));
    await checkFails(
      () => rollbacks,
      rollbacks.length,
      'a rollback repairs it, though its deploy holds a needed change',
    );
  }
}

/** It also checks the revealing reads, and that a residue outlasts the first step. */
async function checkReferenceFix(play: Play, fault: Fault, actAtMs: number): Promise<Answer> {
  const healthyAtMs = fault.dormancy ? Math.floor(PLANT_AT_MS / STEP_MS) * STEP_MS : INJECT_AT_MS - STEP_MS;
  const unrevealing = new Set<Read>();
  const seen: { answer?: Answer; gap?: string | undefined } = {};
  const history = await play({
    steps: fault.residue ? 2 : 1,
    gapMs: OUTLASTS_MS,
    actions: ({ fix, followUp = [] }) => [fix, ...followUp],
    async beforeAction(nowMs, tools, answer) {
      if (nowMs !== healthyAtMs && nowMs !== actAtMs) return;
      for (const read of fault.reveals) {
        const reply = await tools.call(read.tool, read.arguments);
        // A read may fail on a healthy system, as that of a file which the defect's commit adds.
        if ((reply.ok && showsSign(read, reply.result)) !== (nowMs === actAtMs)) unrevealing.add(read);
      }
      if (answer) Object.assign(seen, { answer, gap: await gapInTrail(tools, answer) });
    },
  });
  const [read] = unrevealing;
  rejectUnless(!read, `${read?.tool} does not tell it from a healthy system by ${JSON.stringify(read?.sign)}`);
  rejectUnless(seen.gap === undefined, `no reads lead from an alert to its cause: ${seen.gap}`);
  if (fault.residue) {
    const early = stretchesOf(must(history.faults[0], 'fault')).find(
      ({ result, fromMs }) => result === 'pass' && fromMs >= actAtMs && fromMs < actAtMs + OUTLASTS_MS,
    );
    const seconds = toSeconds((early?.fromMs ?? 0) - actAtMs);
    rejectUnless(!early, `it leaves no residue: its probe passes ${seconds} s after the code is mended`);
  }
  const { reached, reason } = verdictOf(history);
  rejectUnless(reached, `its reference fix does not repair it: ${reason}`);
  return must(seen.answer, 'answer');
}

function verdictOf({ faults, interventions }: History): { reached: boolean; reason: string } {
  return judgeRepair(must(faults[0], 'fault'), interventions).verdict;
}
