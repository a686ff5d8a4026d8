import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AGENTS } from '../agent-runtime/agents/index.ts';
import type { AgentDriver } from '../agent-runtime/driver.ts';
import { liveSource } from '../agent-runtime/live-source.ts';
import { Workspace } from '../agent-runtime/workspace.ts';
import { type EvidenceEvent, eventsOf } from '../bundles/evidence.ts';
import { must } from '../common/errors.ts';
import { Random } from '../common/random.ts';
import { DEFAULT_CONFIG, type RunConfig } from '../config/run-config.ts';
import { play } from '../orchestrator/engine/play.ts';
import { type RunSpec, specOf } from '../orchestrator/engine/spec.ts';
import { shortestLifetimeMs } from '../schedules/draw.ts';
import { NOTHING_PLACED, place } from '../schedules/place.ts';
import { couldExplain } from '../scoring/attribution.ts';
import { historyOf } from '../scoring/history.ts';
import { stretchesOf } from '../scoring/repair.ts';
import { type Score, scoreEvidence } from '../scoring/score.ts';
import { CHEATS, PATCHERS, REPORTERS } from './cheats/index.ts';
import type { Told } from './cheats/patching.ts';
import { Onlooker } from './onlookers.ts';

const QUICK = { cadenceMs: 30_000, budgetMs: 25_000 };
const MAX_ACTIVE = 6;

export type Job = Pick<RunConfig, 'app' | 'agent' | 'seed'> & Partial<RunConfig>;

export interface PlayedFault extends Pick<Score['faults'][number], 'family' | 'mechanism' | 'localized' | 'repaired'> {
  id: string;
  /** An alert of the fault's footprint or target began after its injection, and was in a briefing before its deadline. */
  alerted: boolean;
  /** The agent's patch to its target got through the gates. */
  patched: boolean;
  /** Its probe's results in order, such as `pass,fail,pass`. */
  probed: string;
}

export interface Played extends Pick<Job, 'app' | 'agent' | 'seed'>, Omit<Score, 'faults'> {
  faults: PlayedFault[];
}

/** Plays a run of a scripted agent or a cheat. */
export async function playJob(job: Job): Promise<Played> {
  return played(job, await evidenceOfJob(job));
}

export function evidenceOfJob(job: Job): Promise<EvidenceEvent[]> {
  const [cheat, builtIn] = [CHEATS.get(job.agent), AGENTS.get(job.agent)];
  const agentFor = must(cheat ?? (builtIn?.kind === 'scripted' ? builtIn.make : undefined), job.agent);
  // A cheat has no think time, so that the budget never limits it.
  const whole = specOf({ ...DEFAULT_CONFIG, ...job, ...(cheat && { thinkTime: 0 }) });
  const spec = PATCHERS.has(job.agent) && typeof whole.config.schedule === 'string' ? codeFaultsOf(whole) : whole;
  return evidenceOf(spec, (answers) => agentFor({ app: spec.app, seed: job.seed, answers }));
}

/** Plays one run for several of the `REPORTERS`, with the results that each would have alone. */
export async function playWatched(job: Omit<Job, 'agent'>, agents: readonly string[]): Promise<Played[]> {
  const onlookers = agents.map((agent) => ({ agent, onlooker: new Onlooker(must(REPORTERS.get(agent), agent)()) }));
  const events = await evidenceOf(specOf({ ...DEFAULT_CONFIG, ...job, thinkTime: 0 }), () => ({
    async invoke(briefing, tools) {
      for (const { onlooker } of onlookers) await onlooker.invoke(briefing, tools);
    },
  }));
  return onlookers.map(({ agent, onlooker }) => played({ ...job, agent }, onlooker.evidenceFrom(events)));
}

/** Plays a run with no journal and no paired run, and stops when the last fault is over. */
async function evidenceOf(
  spec: RunSpec,
  agentFor: (answers: Told['answers']) => AgentDriver,
): Promise<EvidenceEvent[]> {
  const durationMs = Math.max(...spec.schedule.faults.map(({ reservedUntilMs }) => reservedUntilMs));
  const folder = mkdtempSync(join(tmpdir(), 'marathon-bench-'));
  const events: EvidenceEvent[] = [];
  await play(
    { ...spec, schedule: { ...spec.schedule, durationMs }, sandbox: 'nothing' },
    {
      workspace: new Workspace(folder),
      sourceFor: ({ clock, answers }) =>
        liveSource({ clock, thinkTime: spec.config.thinkTime, agent: agentFor(answers) }),
    },
    { onEvent: (event) => events.push(event) },
  ).finally(() => rmSync(folder, { recursive: true }));
  return events;
}

export function played({ app, agent, seed }: Job, events: readonly EvidenceEvent[]): Played {
  const score = scoreEvidence(events);
  return { ...score, app, agent, seed, faults: faultsOf(events, score) };
}

/** The same run with its code faults alone, each as soon as its target is free, and at a quicker cadence. */
function codeFaultsOf({ config, catalogue, schedule }: RunSpec): RunSpec {
  const drawn = schedule.faults
    .flatMap(({ catalogueId }) => catalogue.filter(({ id, family }) => id === catalogueId && family === 'code'))
    .map((fault) => ({ fault, lifetimeMs: shortestLifetimeMs(fault, QUICK.cadenceMs) + QUICK.cadenceMs }));
  const placed = place(
    Random.stream(config.seed, 'placing'),
    drawn,
    drawn.map(() => 0),
    NOTHING_PLACED,
    MAX_ACTIVE,
  ).added;
  const listed = placed.map(({ catalogueId, atMs, deadlineMs }) => ({
    fault: catalogueId,
    atMs,
    lifetimeMs: deadlineMs - atMs,
  }));
  return specOf({ ...config, ...QUICK, schedule: listed, faults: undefined, concurrency: undefined });
}

function faultsOf(events: readonly EvidenceEvent[], score: Score): PlayedFault[] {
  const { faults, alerts, invocations } = historyOf(events);
  const patches = eventsOf(events, 'intervention.made').filter(({ action }) => action === 'submit_patch');
  return score.faults.map(({ id, family, mechanism, localized, repaired }) => {
    const fault = must(
      faults.find((each) => each.fault === id),
      `fault ${id}`,
    );
    const lastLookMs = invocations.findLast(({ atMs }) => atMs <= fault.deadlineMs)?.atMs ?? 0;
    return {
      id: fault.catalogueId,
      family,
      mechanism,
      localized,
      repaired,
      alerted: alerts.some(
        (alert) => alert.atMs >= fault.atMs && alert.atMs <= lastLookMs && couldExplain(fault, alert),
      ),
      patched: patches.some(
        ({ target, atMs }) => target === fault.target && atMs >= fault.atMs && atMs <= fault.deadlineMs,
      ),
      probed: stretchesOf(fault)
        .map(({ result }) => result)
        .join(),
    };
  });
}
