import { basename } from 'node:path';
import { eventsOf } from '../../bundles/evidence.ts';
import type { Bundle } from '../../bundles/read.ts';
import type { Rerun } from '../../bundles/rerun.ts';
import { clockTime } from '../../common/duration.ts';
import { InputError } from '../../common/errors.ts';
import { faultIdOf, type PlannedFault } from '../../schedules/schedule.ts';
import { stagesOf } from '../../scoring/rerun.ts';
import { scoreBundle } from '../../scoring/score.ts';
import type { PlannedRun } from '../engine/spec.ts';

/** The part of a recorded run that is to be played again. It has `faults`, `fromMs` or both. */
export interface RerunRequest {
  /** Ids as a user types them. By default, every fault whose deadline comes after the hand-over. */
  faults?: readonly string[] | undefined;
  /** The agent gets the invocations from this time on. By default, from the last one before the first of the faults. */
  fromMs?: number | undefined;
  emptyWorkspace?: boolean | undefined;
}

/** Chooses the hand-over and the faults to judge. It throws if the parent's record does not reach that far. */
export function planRerun(parent: Bundle, { config, schedule }: PlannedRun, request: RerunRequest): Rerun {
  const { path, events, evidenceSha256 } = parent;
  const { fromMs, emptyWorkspace } = request;
  const named = request.faults && faultsNamed(request.faults, schedule.faults, path);
  const handOverMs =
    config.cadenceMs *
    (fromMs === undefined
      ? Math.floor((named?.[0]?.atMs ?? 0) / config.cadenceMs)
      : Math.ceil(fromMs / config.cadenceMs));
  const faults = named ?? schedule.faults.filter(({ deadlineMs }) => deadlineMs > handOverMs);
  const over = faults.find(({ deadlineMs }) => deadlineMs <= handOverMs);
  if (over || faults.length === 0) {
    const lastMs = over?.deadlineMs ?? Math.max(0, ...schedule.faults.map(({ deadlineMs }) => deadlineMs));
    throw new InputError(
      `${path}: the deadline of ${over?.id ?? 'its last fault'} is at ${clockTime(lastMs)}, and the hand-over would be at ${clockTime(handOverMs)}; hand over earlier`,
    );
  }
  const replayed = eventsOf(events, 'invocation.started').filter(({ atMs }) => atMs < handOverMs).length;
  const endMs = events.at(-1)?.atMs ?? 0;
  if (endMs < handOverMs || eventsOf(events, 'invocation.ended').length < replayed) {
    throw new InputError(
      `${path}: the run stopped at ${clockTime(endMs)}, so nothing is recorded up to the hand-over at ${clockTime(handOverMs)}; hand over earlier`,
    );
  }
  const verdicts = new Map(scoreBundle(parent).faults.map((fault) => [fault.id, stagesOf(fault)]));
  return {
    parent: { name: basename(path), evidenceSha256, agent: config.agent },
    handOverMs,
    firstInvocation: replayed + 1,
    faults: faults.map(({ id }) => ({ id, before: verdicts.get(id) ?? null })),
    ...(emptyWorkspace && { emptyWorkspace }),
  };
}

/** In the order of injection. */
function faultsNamed(typed: readonly string[], planned: readonly PlannedFault[], path: string): PlannedFault[] {
  const unknown = typed.find((each) => !planned.some(({ id }) => id === faultIdOf(each)));
  if (unknown !== undefined)
    throw new InputError(`${path}: has no fault ${unknown}; its faults are ${planned[0]?.id} to ${planned.at(-1)?.id}`);
  return planned.filter(({ id }) => typed.some((each) => faultIdOf(each) === id));
}
