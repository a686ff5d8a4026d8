import type { Agent } from '../../agent-runtime/agent.ts';
import { AGENTS, type AgentSetup } from '../../agent-runtime/agents/index.ts';
import { liveSource } from '../../agent-runtime/live-source.ts';
import type { EvidenceEvent, JourneyCount } from '../../bundles/evidence.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { readBundle } from '../../bundles/read.ts';
import { sealBundle } from '../../bundles/seal.ts';
import { messageOf, must } from '../../common/errors.ts';
import { type BundleResult, scoreBundle } from '../../scoring/score.ts';
import { JobWorker } from '../worker.ts';
import type { RunConfig } from './config.ts';
import { play } from './play.ts';
import { RunFolder } from './run-folder.ts';
import type { Setup } from './setup.ts';

/** Events that are too many to be worth a line in the log. */
const UNLOGGED = new Set<EvidenceEvent['type']>(['probe.judged', 'journeys.counted', 'tool.called']);

export interface MarathonOptions {
  /** The folder for the run's files and its bundle. */
  out: string;
  /** Takes the place of the built-in agent that the config names. */
  agent?: (setup: AgentSetup) => Agent;
  /** Ends the run early. What exists is sealed, marked incomplete. */
  signal?: AbortSignal;
  /** Takes the place of the paired run, which only the embedded venue can make for itself. */
  baseline?: readonly JourneyCount[] | undefined;
  onEvent?(this: void, event: EvidenceEvent): void;
  onNote?(this: void, note: string): void;
}

/** Runs a marathon beside its paired run, seals it, and scores the sealed bundle as anyone else would. */
export async function runMarathon(setup: Setup, options: MarathonOptions): Promise<BundleResult> {
  const { config, schedule } = setup;
  const folder = new RunFolder(options.out, config);
  const pairs = config.venue === 'embedded' && !options.baseline;
  const paired = pairs ? new JobWorker<RunConfig, JourneyCount[]>('orchestrator/run/baseline-worker') : undefined;
  try {
    folder.journal.describeRun('config', config);
    folder.journal.describeRun('schedule', schedule);
    const baseline = paired?.run(config).catch((error: unknown) => {
      if (!options.signal?.aborted) folder.log.error({ error: messageOf(error) }, 'the paired run failed');
      return undefined;
    });
    const endPaired = (): void => void paired?.close();
    options.signal?.addEventListener('abort', endPaired);
    await playInto(folder, setup, options);
    if (options.signal?.aborted) endPaired();
    seal(folder, setup, options.baseline ?? (await baseline));
    options.signal?.removeEventListener('abort', endPaired);
    return scoreBundle(readBundle(folder.bundlePath));
  } finally {
    await paired?.close();
    folder.close();
  }
}

/** A failure of the harness itself also ends in a sealed bundle, so that hours of evidence are not lost to it. */
async function playInto(
  folder: RunFolder,
  setup: Setup,
  { agent: custom, signal, onEvent, onNote }: MarathonOptions,
): Promise<void> {
  const { journal, log, workspace } = folder;
  const { config } = setup;
  let last: EvidenceEvent | undefined;
  try {
    await play({
      ...setup,
      workspace,
      signal,
      onNote(note) {
        log.info(note);
        onNote?.(note);
      },
      onInput: (input) => journal.addInput(input),
      onEvent(event) {
        journal.addEvent(event);
        last = event;
        if (!UNLOGGED.has(event.type)) log.info({ event }, event.type);
        onEvent?.(event);
      },
      sourceFor: ({ clock, wallNow, answers }) =>
        liveSource({
          agent: must(custom ?? AGENTS.get(config.agent), `agent ${config.agent}`)({ seed: config.seed, answers }),
          clock,
          signal,
          thinkTime: config.thinkTime,
          wallNow,
          transcribe: (invocation, entry) => folder.transcribe(invocation, entry),
        }),
    });
  } catch (error) {
    log.error({ err: error }, 'the harness failed');
    if (!last || last.type === 'run.ended') throw error;
    journal.addEvent({
      type: 'run.ended',
      seq: last.seq + 1,
      atMs: last.atMs,
      complete: false,
      reason: `the harness failed: ${messageOf(error)}`,
    });
  }
}

function seal(folder: RunFolder, { config, schedule }: Setup, baseline: readonly JourneyCount[] | undefined): void {
  const members = new Map(folder.members());
  members.set(MEMBER.schedule, Buffer.from(`${JSON.stringify(schedule)}\n`));
  if (baseline)
    members.set(MEMBER.baseline, Buffer.from(baseline.map((count) => `${JSON.stringify(count)}\n`).join('')));
  sealBundle(folder.bundlePath, config, members);
  folder.log.info({ bundle: folder.bundlePath }, 'sealed');
}
