import { sandboxKillsIn } from '../../bundles/inputs.ts';
import type { RunSpec } from '../engine/spec.ts';
import type { RepeatStart } from '../engine/start.ts';
import type { RunFolder } from './folder.ts';
import { type JournalPosition, positionOf } from './journal-position.ts';
import { type Resume, recordResumption } from './resume.ts';

/**
 * Resumes a deterministic venue by playing the journalled inputs again at full speed, which restores its exact state.
 * A built-in agent repeats the invocation that was cut off. Any other agent starts it again.
 */
export class ReplayResume implements Resume {
  readonly position: JournalPosition;
  readonly repeatsJournal = true;
  readonly repeatedInvocation: JournalPosition['open'];
  readonly #builtIn: boolean;

  constructor(folder: RunFolder) {
    const { builtIn, journal, transcripts } = folder;
    this.position = positionOf(journal);
    const { open, ends, lastMs } = this.position;
    this.repeatedInvocation = builtIn ? open : undefined;
    this.#builtIn = builtIn;
    if (builtIn) transcripts.drop(ends.length + 1);
    // A rerun whose agent has yet to take over has not been interrupted.
    if (!open && ends.length + 1 === folder.saved.config.rerun?.firstInvocation) return;
    recordResumption(folder, {
      atMs: lastMs,
      lastKeptInvocation: ends.length,
      interruptedInvocation: builtIn ? undefined : open?.invocation,
    });
  }

  start(_spec: RunSpec, caughtUp: () => boolean): RepeatStart {
    const { open, inputs, settledInputs, lastMs } = this.position;
    return {
      kind: 'repeat',
      sandboxKills: sandboxKillsIn(this.#builtIn ? inputs : inputs.slice(0, settledInputs)),
      untilMs: this.repeatedInvocation?.calls.at(-1)?.atMs ?? open?.atMs ?? lastMs,
      caughtUp,
    };
  }
}
