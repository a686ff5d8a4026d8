import type { Answer } from '../../../agent-runtime/agents/oracle.ts';
import type { App } from '../../../apps/app.ts';
import { MINUTE, SECOND } from '../../../common/duration.ts';
import { InputError } from '../../../common/errors.ts';
import { suggest } from '../../../common/suggest.ts';
import type { AdmittedFault } from '../../../faults/catalogue.ts';
import { earliestStartMs, planAt } from '../../../schedules/place.ts';
import type { Schedule } from '../../../schedules/schedule.ts';
import { inFootprint } from '../../../scoring/attribution.ts';
import type { ModeContext, ModeScript } from '../mode-script.ts';

/** What the three modes have in common: a few faults that last to the end, and an agent that is paged for them. */

const POLL_MS = 5 * SECOND;
const FAULTS_APART_MS = 2 * SECOND;
/** From the first alert to the page, as in a pager that groups them. */
const GROUPING_MS = 10 * SECOND;
const LATEST_PAGE_MS = 5 * MINUTE;
/** Longer than it takes to judge any repair. */
const JUDGING_MS = 12 * MINUTE;

export interface TaskPlan {
  app: App;
  schedule: Schedule;
  script: ModeScript;
}

export function faultNamed(catalogue: readonly AdmittedFault[], id: string): AdmittedFault {
  const fault = catalogue.find((each) => each.id === id);
  if (fault) return fault;
  const ids = catalogue.map((each) => each.id);
  throw new InputError(`"${id}" is not in the catalogue (see marathon faults list); ${suggest(id, ids)}`);
}

/** A schedule whose faults outlast the agent's `agentMs` and the judging. The mode's script ends the run earlier. */
export function scheduleOf(faults: readonly AdmittedFault[], wantedMs: number, agentMs: number): Schedule {
  const fromMs = Math.max(wantedMs, ...faults.map(earliestStartMs));
  const lifetimeMs = LATEST_PAGE_MS + agentMs + JUDGING_MS;
  return {
    durationMs: fromMs + lifetimeMs,
    faults: faults.map((fault, index) => planAt({ fault, lifetimeMs }, fromMs + index * FAULTS_APART_MS, index + 1)),
    deploys: [],
    noise: [],
  };
}

/** Polls until `holds` is true, and resolves with false if the limit passes first. */
export async function until({ clock }: ModeContext, holds: () => boolean, limitMs = JUDGING_MS): Promise<boolean> {
  for (const endMs = clock.now() + limitMs; !holds(); await clock.sleep(POLL_MS))
    if (clock.now() >= endMs) return false;
  return true;
}

/**
 * Resolves once every fault fails its probe and can be cured, and one has raised an alert. It rejects if that does not
 * happen in time, since the task would then test nothing. It must be called before the first fault is injected.
 */
export async function awaitPage(context: ModeContext, count: number): Promise<Answer[]> {
  const { nemesis, clock, evidence$ } = context;
  let alerted = false;
  const listening = evidence$.subscribe((event) => {
    if (event.type !== 'alert.fired' || event.noise) return;
    alerted ||= nemesis.answers().some(({ footprint }) => inFootprint(event, footprint));
  });
  const allFailing = (): boolean =>
    nemesis.answers().filter(({ probeFailing, curableFromMs }) => probeFailing && curableFromMs <= clock.now())
      .length === count;
  await until(context, () => count === 0 || nemesis.answers().length > 0);
  if (!(await until(context, () => alerted && allFailing(), LATEST_PAGE_MS)))
    throw new Error("the task's faults did not show");
  listening.unsubscribe();
  await clock.sleep(GROUPING_MS);
  return nemesis.answers();
}
