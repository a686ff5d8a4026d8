import type { EvidenceEvent } from '../../bundles/evidence.ts';
import type { Journal } from '../../bundles/journal.ts';
import type { Bundle } from '../../bundles/read.ts';
import type { Rerun } from '../../bundles/rerun.ts';
import { type WorkspaceChange, workspaceAfter } from '../../bundles/workspace-history.ts';
import { remove } from '../../common/disk.ts';
import { clockTime } from '../../common/duration.ts';
import { InputError, must } from '../../common/errors.ts';
import { plural } from '../../common/plural.ts';
import { listed } from '../../scoring/gate/check.ts';
import type { BundleResult } from '../../scoring/score.ts';
import type { RunSpec } from '../engine/spec.ts';
import { type MarathonOptions, runMarathon } from './run.ts';
import { RunSuspended } from './suspension.ts';
import { seedWorkspace } from './workspace-history.ts';

/**
 * Plays a rerun, seals it and scores it. Its journal starts as a copy of the parent's up to the hand-over, so the run is
 * resumed by replay from the first moment. If it stops before the hand-over, its folder is removed.
 */
export async function runRerun(parent: Bundle, spec: RunSpec, options: MarathonOptions): Promise<BundleResult> {
  const rerun = must(spec.config.rerun, 'rerun');
  const workspace = workspaceAtHandOver(parent, rerun);
  let path: string | undefined;
  let handedOver = false;
  try {
    return await runMarathon(spec, {
      ...options,
      seedJournal(journal) {
        copyPast(parent, rerun, spec.config.agent, journal);
        const leftOut = seedWorkspace(journal, workspace);
        if (leftOut.length > 0) {
          options.onNote?.(
            `The workspace lacks ${plural(leftOut.length, 'file')} of the parent's, too large to keep or leading out of it: ${listed(leftOut)}`,
          );
        }
      },
      onPlanned(planned) {
        path = planned;
        options.onPlanned?.(planned);
      },
      onEvent(event) {
        handedOver ||= event.type === 'invocation.started' && event.invocation >= rerun.firstInvocation;
        options.onEvent?.(event);
      },
    });
  } catch (error) {
    if (handedOver || path === undefined) throw error;
    remove(path);
    if (!(error instanceof RunSuspended)) throw error;
    throw new Error(`the rerun stopped before the hand-over: ${error.suspension.reason}`);
  }
}

/** The files of the run's end are never used in its place, since they may tell the agent what is going to happen. */
export function workspaceAtHandOver(parent: Bundle, rerun: Rerun): Map<string, WorkspaceChange> {
  if (rerun.emptyWorkspace) return new Map();
  const history = parent.workspaceHistory();
  const entries = workspaceAfter(history, rerun.firstInvocation - 1);
  if (entries) return entries;
  const why =
    history.length === 0
      ? 'it has no history of its workspace'
      : `the history of its workspace ends with invocation ${history.length}`;
  throw new InputError(
    `${parent.path}: ${why}, so the agent's files at ${clockTime(rerun.handOverMs)} are unknown; ` +
      'add --empty-workspace to hand over none, or make the run again',
  );
}

function copyPast(parent: Bundle, { handOverMs, firstInvocation }: Rerun, agent: string, journal: Journal): void {
  const inputs = parent.inputs();
  const lastInput = inputs.findIndex((input) => input.kind === 'end' && input.invocation === firstInvocation - 1);
  // An invocation that uses a budget as long as the cadence ends at the very time of the hand-over.
  const isPast = (event: EvidenceEvent): boolean =>
    event.atMs < handOverMs || (event.type === 'invocation.ended' && event.invocation < firstInvocation);
  for (const event of parent.events.slice(0, parent.events.findLastIndex(isPast) + 1))
    journal.addEvent(event.type === 'run.started' ? { ...event, agent } : event);
  for (const input of inputs.slice(0, lastInput + 1)) journal.addInput(input);
}
