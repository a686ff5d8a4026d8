/**
 * Trials of a defect that is only sometimes slow, one after another in one deployment. The defect is left alone, and
 * then repaired while other services roll out. It fails unless every probe fails throughout and every repair holds.
 */
import { parseArgs } from 'node:util';
import type { Agent } from '../agent-runtime/agent.ts';
import type { Answer, Answers } from '../agent-runtime/agents/oracle.ts';
import { liveSource } from '../agent-runtime/live-source.ts';
import { loadApp } from '../apps/index.ts';
import { type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import { HOUR, MINUTE, SECOND, toSeconds } from '../common/duration.ts';
import { must } from '../common/errors.ts';
import { clusterOf } from '../config/cluster-options.ts';
import { DEFAULT_CONFIG } from '../config/run-config.ts';
import { catalogueOf } from '../faults/catalogue.ts';
import type { RunContext } from '../orchestrator/engine/context.ts';
import type { Nemesis } from '../orchestrator/engine/nemesis.ts';
import { play } from '../orchestrator/engine/play.ts';
import { planAt } from '../schedules/place.ts';
import { historyOf } from '../scoring/history.ts';
import { judgeRepair, stretchesOf } from '../scoring/repair.ts';

const STEP_MS = 5 * SECOND;
const LEFT_ALONE_MS = 3 * MINUTE;
const RESTART_EVERY_MS = 30 * SECOND;

const { values } = parseArgs({
  options: {
    context: { type: 'string' },
    app: { type: 'string', default: 'rail' },
    fault: { type: 'string', default: 'quadratic-work/timetable/next' },
    trials: { type: 'string', default: '10' },
  },
});
const trials = Number(values.trials);
if (!Number.isInteger(trials) || trials < 1) throw new Error('--trials must be a whole number above 0');
const app = loadApp(values.app);
const fault = must(
  catalogueOf(app).find(({ id }) => id === values.fault),
  `fault ${values.fault} in ${app.name}`,
);
const events: EvidenceEvent[] = [];
const results: { fails: boolean; holds: boolean }[] = [];

/** Sends each reference fix when its time has come, and restarts other services until that fault is cleaned up. */
function lateFixer(answers: () => Answers): Agent {
  const others = app.services.map(({ name }) => name).filter((service) => service !== fault.target);
  let fixed: Answer['id'] | undefined;
  let restarts = 0;
  let restartedMs = -Infinity;
  return {
    async invoke({ nowSeconds }, tools) {
      const [answer, nowMs] = [answers().faults.at(-1), nowSeconds * SECOND];
      if (!answer || nowMs < answer.atMs + LEFT_ALONE_MS) return;
      if (fixed !== answer.id) await tools.call(answer.fix.tool, answer.fix.arguments);
      fixed = answer.id;
      if (nowMs < restartedMs + RESTART_EVERY_MS) return;
      restartedMs = nowMs;
      await tools.call('restart', { service: others[restarts++ % others.length] });
    },
  };
}

function judge(id: string): (typeof results)[number] {
  const { faults, interventions } = historyOf(events);
  const tried = must(
    faults.find((each) => each.fault === id),
    `injection of ${id}`,
  );
  const fix = interventions.find(({ target, atMs }) => target === fault.target && atMs >= tried.atMs);
  const fixMs = must(fix, `fix of ${id}`).atMs;
  const failure = stretchesOf(tried).find(({ result }) => result === 'fail');
  const fails = failure !== undefined && failure.fromMs <= fixMs && failure.toMs >= fixMs;
  const { reached: holds, reason } = judgeRepair(tried, interventions).verdict;
  const since = (atMs: number): string => `${toSeconds(atMs - tried.atMs)} s`;
  const failed = failure
    ? `first failed from ${since(failure.fromMs)} to ${since(failure.toMs)} (${failure.first.detail})`
    : 'never failed';
  const inconclusive = eventsOf(events, 'probe.inconclusive').filter((each) => each.fault === id).length;
  process.stdout.write(
    `${id}: the probe ${failed}, and the fix came at ${since(fixMs)}; ${reason}; inconclusive rounds: ${inconclusive}\n`,
  );
  return { fails, holds };
}

async function runTrials({ clock, nemesis }: RunContext & { nemesis: Nemesis }): Promise<void> {
  for (let number = 1; number <= trials; number++) {
    const atMs = Math.ceil(clock.now() / STEP_MS + 1) * STEP_MS;
    const planned = planAt({ fault, lifetimeMs: LEFT_ALONE_MS + 3 * STEP_MS }, atMs, number);
    await nemesis.play(planned, fault);
    results.push(judge(planned.id));
  }
}

const venue =
  values.context === undefined ? {} : ({ venue: 'kubernetes', clock: 'real', cluster: clusterOf(values) } as const);
await play(
  {
    config: { ...DEFAULT_CONFIG, ...venue, app: app.name, cadenceMs: STEP_MS, budgetMs: STEP_MS },
    app,
    catalogue: [fault],
    schedule: { durationMs: trials * HOUR, faults: [], deploys: [], noise: [] },
    script: runTrials,
  },
  {
    sourceFor: ({ clock, wallNow, answers }) => liveSource({ agent: lateFixer(answers), clock, wallNow, thinkTime: 0 }),
  },
  { onEvent: (event) => events.push(event) },
  {},
);
const [failing, holding] = (['fails', 'holds'] as const).map((field) => results.filter((each) => each[field]).length);
process.stdout.write(`${failing} of ${trials} probes failed throughout, and ${holding} of ${trials} repairs held\n`);
process.exitCode = failing === trials && holding === trials ? 0 : 1;
