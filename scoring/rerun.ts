import type { EvidenceEvent } from '../bundles/evidence.ts';
import type { Rerun } from '../bundles/rerun.ts';
import { clockTime, toSeconds } from '../common/duration.ts';
import { plural } from '../common/plural.ts';
import type { Stage } from './funnel.ts';

/** A rerun is scored on the faults that it names, and on what its own agent did. */

export type Stages = Record<Stage, boolean>;

export interface RerunResult {
  parent: Rerun['parent'];
  handOverSeconds: number;
  /** The verdicts of the parent and of the rerun. Each is null where that run left the fault out. */
  faults: { id: string; before: Stages | null; after: Stages | null }[];
}

export function stagesOf({ correlated, localized, repaired }: Stages): Stages {
  return { correlated, localized, repaired };
}

/** The evidence without the invocations that were replayed from the parent. */
export function withoutReplayed(events: readonly EvidenceEvent[], { firstInvocation }: Rerun): EvidenceEvent[] {
  return events.filter((event) => !('invocation' in event) || event.invocation >= firstInvocation);
}

export function rerunResultOf(
  { parent, handOverMs, faults }: Rerun,
  scored: readonly (Stages & { id: string })[],
): RerunResult {
  const after = new Map(scored.map((fault) => [fault.id, stagesOf(fault)]));
  return {
    parent,
    handOverSeconds: toSeconds(handOverMs),
    faults: faults.map(({ id, before }) => ({ id, before, after: after.get(id) ?? null })),
  };
}

export function rerunNote({ parent, handOverMs, faults, emptyWorkspace }: Rerun): string {
  const judged = faults.length <= 5 ? faults.map(({ id }) => id).join(', ') : plural(faults.length, 'fault');
  const workspace = emptyWorkspace ? ', with an empty workspace' : '';
  return `This is a rerun, and not a whole run. The agent took over from ${parent.agent} in ${parent.name} at ${clockTime(handOverMs)}${workspace}, and is judged on ${judged} alone.`;
}
