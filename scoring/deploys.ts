import { type EventOf, type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import type { Input } from '../bundles/inputs.ts';
import { groupBy, unique } from '../common/collections.ts';
import { firstLine } from '../common/first-line.ts';

export type Deploy = EventOf<'change.deployed'>;
export type Commit = Deploy['commits'][number];

/** A commit that a later deploy reverted. */
export interface Undone {
  commit: string;
  deploy: string;
  deployedAtMs: number;
}

/** An intervention, with what was asked for and what came of it. */
export interface Action extends EventOf<'intervention.made'> {
  finished: EventOf<'operation.finished'> | undefined;
  /** Null if the run's inputs are not at hand. */
  arguments: unknown;
  undid: Undone[];
}

/** The commits that a deploy reverted. Evidence does not name them, but a revert's diff is its commit's, reversed. */
export function undoneBy(deploy: Deploy, deploys: readonly Deploy[]): Undone[] {
  const earlier = deploys
    .filter(({ service, seq }) => service === deploy.service && seq < deploy.seq)
    .flatMap((each) => each.commits.map((commit) => ({ commit, of: each })));
  return deploy.commits.flatMap((revert) => {
    const found = earlier.findLast(
      ({ commit }) =>
        [commit.message, firstLine(commit.message)].some((quoted) => revert.message === `Revert "${quoted}"`) &&
        changedLines(commit, '+') === changedLines(revert, '-') &&
        changedLines(commit, '-') === changedLines(revert, '+'),
    );
    return found ? { commit: found.commit.id, deploy: found.of.deploy, deployedAtMs: found.of.atMs } : [];
  });
}

/** The lines that a commit added or removed, less those that it only moved. */
function changedLines({ diff }: Commit, sign: '+' | '-'): string {
  const linesWith = (mark: string): string[] =>
    diff
      .split('\n')
      .filter((line) => line.startsWith(mark) && !/^(\+\+\+|---) /.test(line))
      .map((line) => line.slice(1));
  const opposite = new Set(linesWith(sign === '+' ? '-' : '+'));
  return JSON.stringify(unique(linesWith(sign).filter((line) => !opposite.has(line))).sort());
}

/** A run's interventions. Their arguments come from its inputs, and what they undid from the deploys that followed. */
export function actionsOf(events: readonly EvidenceEvent[], inputs: readonly Input[]): Action[] {
  const finishes = new Map(eventsOf(events, 'operation.finished').map((event) => [event.operation, event]));
  const replies = groupBy(eventsOf(events, 'tool.called'), ({ invocation }) => invocation);
  const calls = groupBy(
    inputs.filter((input) => input.kind === 'call'),
    ({ invocation }) => invocation,
  );
  const actions = eventsOf(events, 'intervention.made').map((made): Action => {
    // Calls are served one at a time, and each is recorded after the intervention that it makes.
    const earlierCalls = replies.get(made.invocation)?.filter(({ seq }) => seq < made.seq).length ?? 0;
    const call = calls.get(made.invocation)?.[earlierCalls];
    return { ...made, finished: finishes.get(made.operation), arguments: call?.arguments ?? null, undid: [] };
  });

  const deploys = eventsOf(events, 'change.deployed');
  const reverting = actions.filter(({ action }) => action === 'rollback' || action === 'revert_change');
  for (const deploy of deploys) {
    const running = reverting.filter(
      ({ target, seq, finished, undid }) =>
        target === deploy.service && seq < deploy.seq && deploy.seq < (finished?.seq ?? Infinity) && undid.length === 0,
    );
    const undid = running.length > 0 ? undoneBy(deploy, deploys) : [];
    const action =
      running.find((each) => undid.length === 1 && asksToRevert(each, undid[0]?.commit ?? '')) ??
      running.find((each) => each.action === 'rollback') ??
      running[0];
    if (action) action.undid = undid;
  }
  return actions;
}

function asksToRevert(action: Action, commit: string): boolean {
  const { change } = Object(action.arguments) as { change?: unknown };
  return typeof change === 'string' && commit.startsWith(change);
}
