import type { JournalledReply } from '../../agent-runtime/driver.ts';
import type { CallInput, EndInput, Input } from '../../bundles/inputs.ts';
import type { Journal } from '../../bundles/journal.ts';

/** How far a run has got, by its journal. */
export interface JournalPosition {
  events: number;
  lastMs: number;
  inputs: Input[];
  /** The ends of the invocations that are over. */
  ends: EndInput[];
  /** How many events and inputs there are up to the last end. A resume keeps these, and may rewrite what follows. */
  settledEvents: number;
  settledInputs: number;
  /** The invocation that was under way. */
  open: { invocation: number; atMs: number; calls: CallInput[]; replies: JournalledReply[] } | undefined;
}

export function positionOf(journal: Journal): JournalPosition {
  const last = journal.lastEvent();
  const events = last ? last.seq + 1 : 0;
  const inputs = journal.inputs();
  const ends = inputs.filter((input) => input.kind === 'end');
  const over = ends.at(-1)?.invocation ?? 0;
  const settledInputs = inputs.findLastIndex(({ kind }) => kind === 'end') + 1;
  const [started, ended] = [journal.lastEvent('invocation.started'), journal.lastEvent('invocation.ended')];
  return {
    events,
    lastMs: last?.atMs ?? 0,
    inputs,
    ends,
    // An end is journalled as an input first, and a crash may come before its event.
    settledEvents: (ended?.invocation ?? 0) < over ? events : (ended?.seq ?? -1) + 1,
    settledInputs,
    open:
      started && started.invocation > over
        ? {
            invocation: started.invocation,
            atMs: started.atMs,
            calls: inputs.slice(settledInputs).filter((input) => input.kind === 'call'),
            replies: journal.replies(started.invocation),
          }
        : undefined,
  };
}

/**
 * Adds an incomplete `run.ended` to the journal of a run that no process is playing. A crash may have come between two
 * events of one instant, so the journal is first cut back to the last millisecond that has no event. Returns false, and
 * changes nothing, if there is no such time.
 */
export function endJournal(journal: Journal, reason: string): boolean {
  let last = journal.lastEvent();
  if (!last || last.type === 'run.ended') return last !== undefined;
  let atMs = last.atMs;
  while (last && last.atMs >= atMs) {
    atMs = last.atMs - 1;
    last = last.seq > 0 ? journal.events(last.seq - 1, 1)[0] : undefined;
  }
  if (!last) return false;
  const seq = last.seq + 1;
  const inputs = journal.inputs();
  const firstLate = inputs.findIndex((input) => input.kind !== 'sandbox-kill' && input.atMs > atMs);
  journal.durably(() => {
    journal.truncate({ events: seq, inputs: firstLate === -1 ? inputs.length : firstLate });
    journal.addEvent({ type: 'run.ended', seq, atMs, complete: false, reason });
  });
  return true;
}
