import type { Agent, ToolClient } from '../../../agent-runtime/agent.ts';
import type { Answer } from '../../../agent-runtime/agents/oracle.ts';
import { liveSource } from '../../../agent-runtime/live-source.ts';
import type { App } from '../../../apps/app.ts';
import { type EvidenceEvent, eventsOf, type JourneyCount } from '../../../bundles/evidence.ts';
import { MINUTE, SECOND, toSeconds } from '../../../common/duration.ts';
import { DEFAULT_CONFIG } from '../../../config/run-config.ts';
import type { Fault } from '../../../faults/fault.ts';
import { planAt } from '../../../schedules/place.ts';
import { STEP_OF_A_FIX_MS } from '../../../schedules/schedule.ts';
import { type History, historyOf } from '../../../scoring/history.ts';
import { MAX_ONSET_MS } from '../../../scoring/repair.ts';
import { play } from '../../engine/play.ts';

export const INJECT_AT_MS = 30 * SECOND;
export const STEP_MS = 10 * SECOND;
/** A trial cuts a dormant defect's wait short. Another shows that it does no harm while it waits. */
export const PLANT_AT_MS = 15 * SECOND;
export const MAX_FIRST_ALERT_MS = 4 * MINUTE;

export class Rejection extends Error {}

export function rejectUnless(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Rejection(reason);
}

export interface TrialScript {
  onsetMs: number;
  lifetimeMs: number;
  /** How long to go on after the deadline. By default, as long as a schedule reserves the target. */
  tailMs?: number;
  /** When the agent sends the first of its `actions`, or Infinity for never. */
  actAtMs: number;
  /** The time from each action to the next. */
  gapMs?: number;
  /** The fault is expected to do no harm, so the trial does not stop for that. */
  harmless?: boolean;
  /** Put before the reason if the trial is stopped early. */
  reasonPrefix?: string;
  actions(this: void, answer: Answer): readonly Answer['fix'][];
  /** Called at each invocation, before any action. */
  beforeAction?(this: void, nowMs: number, tools: ToolClient, answer: Answer | undefined): Promise<void>;
}

/** Plays one fault by itself, against an agent that acts at fixed times. It throws a `Rejection` if the fault breaks a rule. */
export async function playAlone(
  app: App,
  candidate: Fault,
  seed: number,
  {
    onsetMs,
    lifetimeMs,
    tailMs,
    actAtMs,
    gapMs = STEP_OF_A_FIX_MS,
    actions,
    beforeAction,
    harmless,
    reasonPrefix = '',
  }: TrialScript,
): Promise<History & { journeys: JourneyCount[] }> {
  const dormancy = candidate.dormancy && { ...candidate.dormancy, leadMs: INJECT_AT_MS - PLANT_AT_MS };
  const fault = { ...candidate, dormancy, onsetMs, firstAlertMs: 0, footprint: [], restartHelps: false };
  const planned = planAt({ fault, lifetimeMs }, INJECT_AT_MS, 1);
  const events: EvidenceEvent[] = [];
  const earlyStop = new AbortController();
  await play(
    {
      config: { ...DEFAULT_CONFIG, app: app.name, agent: 'admission', seed, cadenceMs: STEP_MS, budgetMs: STEP_MS },
      app,
      catalogue: [fault],
      sandbox: fault.runsNatively ? 'nothing' : 'untrusted',
      linted: 'everything',
      schedule: {
        durationMs: tailMs ? planned.deadlineMs + tailMs : planned.reservedUntilMs,
        faults: [planned],
        deploys: [],
        noise: [],
      },
    },
    {
      sourceFor({ clock, answers }) {
        const agent: Agent = {
          async invoke({ nowSeconds }, tools) {
            const [answer] = answers().faults;
            await beforeAction?.(nowSeconds * SECOND, tools, answer);
            const call = answer && actions(answer).find((_, index) => nowSeconds * SECOND === actAtMs + index * gapMs);
            if (call) await tools.call(call.tool, call.arguments);
          },
        };
        return liveSource({ agent, clock, thinkTime: 0 });
      },
    },
    {
      onEvent(event) {
        events.push(event);
        if (event.type === 'fault.failed' || (event.type === 'journeys.counted' && !harmless && missedLimit(events)))
          earlyStop.abort();
      },
    },
    { signal: earlyStop.signal },
  );
  const [failed] = eventsOf(events, 'fault.failed');
  rejectUnless(!failed, `it cannot be injected: ${failed?.error}`);
  rejectUnless(!earlyStop.signal.aborted, reasonPrefix + missedLimit(events));
  const journeys = eventsOf(events, 'journeys.counted');
  rejectUnless(harmless || journeys.at(-1)?.failed === 0, 'users still fail after its clean-up');
  return { ...historyOf(events), journeys };
}

/** The time limit that the fault has missed, if any. The trial can then stop early. */
function missedLimit(events: readonly EvidenceEvent[]): string | undefined {
  const sinceMs = (events.at(-1)?.atMs ?? 0) - INJECT_AT_MS;
  if (sinceMs > MAX_ONSET_MS && !eventsOf(events, 'probe.judged').some(({ result }) => result === 'fail')) {
    return `its probe never fails in ${toSeconds(MAX_ONSET_MS)} s`;
  }
  if (sinceMs > MAX_FIRST_ALERT_MS && !events.some(({ type }) => type === 'alert.fired')) {
    return `it fires no alert in ${toSeconds(MAX_FIRST_ALERT_MS)} s`;
  }
  return undefined;
}
