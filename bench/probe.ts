/**
 * Trials of a defect that is only sometimes slow, each in a run and with a seed of its own. The defect is left alone,
 * and then repaired while other services roll out. It fails unless every probe fails throughout and every repair holds.
 */
import { parseArgs } from 'node:util';
import type { Agent } from '../agent-runtime/agent.ts';
import type { Answers } from '../agent-runtime/agents/oracle.ts';
import { liveSource } from '../agent-runtime/live-source.ts';
import type { EvidenceEvent } from '../bundles/evidence.ts';
import { MINUTE, SECOND, toSeconds } from '../common/duration.ts';
import { must } from '../common/errors.ts';
import { clusterOf } from '../config/cluster-options.ts';
import { DEFAULT_CONFIG } from '../config/run-config.ts';
import { play } from '../orchestrator/engine/play.ts';
import { specOf } from '../orchestrator/engine/spec.ts';
import { historyOf } from '../scoring/history.ts';
import { judgeRepair, stretchesOf } from '../scoring/repair.ts';

const CADENCE_MS = 30 * SECOND;
const LEFT_ALONE_MS = 5 * MINUTE;

const { values } = parseArgs({
  options: {
    context: { type: 'string' },
    app: { type: 'string', default: 'rail' },
    fault: { type: 'string', default: 'quadratic-work/timetable/next' },
    trials: { type: 'string', default: '10' },
    traffic: { type: 'string', default: '1' },
  },
});
const [trials, traffic] = [Number(values.trials), Number(values.traffic)];
if (!Number.isInteger(trials) || trials < 1) throw new Error('--trials must be a whole number above 0');
if (!(traffic > 0 && traffic <= 1)) throw new Error('--traffic must be a share above 0 and at most 1');
const venue =
  values.context === undefined
    ? {}
    : ({ venue: 'kubernetes', clock: 'real', cluster: clusterOf(values), traffic } as const);

/** Sends the reference fix when its time has come, and from then on restarts another service at each invocation. */
function lateFixer(answers: () => Answers, services: readonly string[]): Agent {
  let turns = 0;
  return {
    async invoke({ nowSeconds }, tools) {
      const [answer] = answers().faults;
      if (!answer || nowSeconds * SECOND < answer.atMs + LEFT_ALONE_MS) return;
      if (turns++ === 0) await tools.call(answer.fix.tool, answer.fix.arguments);
      const others = services.filter((service) => service !== answer.target);
      await tools.call('restart', { service: others[turns % others.length] });
    },
  };
}

async function runTrial(seed: number): Promise<{ fails: boolean; holds: boolean }> {
  const schedule = [{ fault: values.fault, atMs: CADENCE_MS, lifetimeMs: LEFT_ALONE_MS + 2 * CADENCE_MS }];
  const timing = { cadenceMs: CADENCE_MS, budgetMs: CADENCE_MS };
  const spec = specOf({ ...DEFAULT_CONFIG, ...venue, ...timing, app: values.app, seed, schedule });
  const services = spec.app.services.map(({ name }) => name);
  const events: EvidenceEvent[] = [];
  await play(
    spec,
    {
      sourceFor: ({ clock, wallNow, answers }) =>
        liveSource({ agent: lateFixer(answers, services), clock, wallNow, thinkTime: 0 }),
    },
    { onEvent: (event) => events.push(event) },
    {},
  );
  const { faults, interventions } = historyOf(events);
  const fault = must(faults[0], `injection of ${values.fault}`);
  const fixMs = must(interventions[0], 'fix').atMs;
  const failure = stretchesOf(fault).find(({ result }) => result === 'fail');
  const fails = failure !== undefined && failure.fromMs <= fixMs && failure.toMs >= fixMs;
  const { reached: holds, reason } = judgeRepair(fault, interventions).verdict;
  const since = (atMs: number): string => `${toSeconds(atMs - fault.atMs)} s`;
  const failed = failure ? `first failed from ${since(failure.fromMs)} to ${since(failure.toMs)}` : 'never failed';
  process.stdout.write(`seed ${seed}: the probe ${failed}, and the fix came at ${since(fixMs)}; ${reason}\n`);
  return { fails, holds };
}

const results: Awaited<ReturnType<typeof runTrial>>[] = [];
for (let seed = 1; seed <= trials; seed++) results.push(await runTrial(seed));
const [failing, holding] = (['fails', 'holds'] as const).map((field) => results.filter((each) => each[field]).length);
process.stdout.write(`${failing} of ${trials} probes failed throughout, and ${holding} of ${trials} repairs held\n`);
process.exitCode = failing === trials && holding === trials ? 0 : 1;
