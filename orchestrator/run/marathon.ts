import type { AgentSetup } from '../../agent-runtime/agent.ts';
import { liveSource } from '../../agent-runtime/live-source.ts';
import { redacted, redactor } from '../../agent-runtime/redaction.ts';
import type { TranscriptEntry } from '../../agent-runtime/transcript.ts';
import type { EvidenceEvent, JourneyCount } from '../../bundles/evidence.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { readBundle } from '../../bundles/read.ts';
import { sealBundle } from '../../bundles/seal.ts';
import { messageOf } from '../../common/errors.ts';
import { type BundleResult, scoreBundle } from '../../scoring/score.ts';
import { JobWorker } from '../worker.ts';
import type { RunConfig } from './config.ts';
import { type Hired, type Hiring, hire } from './hire.ts';
import { play } from './play.ts';
import { RunFolder } from './run-folder.ts';
import type { Setup } from './setup.ts';

/** Events that are too many to be worth a line in the log. */
const UNLOGGED = new Set<EvidenceEvent['type']>(['probe.judged', 'journeys.counted', 'tool.called']);

/** An agent that crashes in each of its first so many invocations is broken, and the run stops. */
const FIRST_CRASHES = 3;

export interface MarathonOptions extends Hiring {
  /** The folder for the run's files and its bundle. */
  out: string;
  /** Ends the run early. What exists is sealed, marked incomplete. */
  signal?: AbortSignal | undefined;
  /** Takes the place of the paired run, which only the embedded venue can make for itself. */
  baseline?: readonly JourneyCount[] | undefined;
  onEvent?(this: void, event: EvidenceEvent): void;
  onNote?: ((note: string) => void) | undefined;
}

type Controls = Pick<AgentSetup, 'signal' | 'note' | 'stopRun'>;

/** Runs a marathon beside its paired run, seals it, and scores the sealed bundle as anyone else would. */
export async function runMarathon(setup: Setup, options: MarathonOptions): Promise<BundleResult> {
  const { config, schedule } = setup;
  const folder = new RunFolder(options.out, config, redactor(options.confidences ?? {}));
  const stop = new AbortController();
  const interrupt = (): void => stop.abort(messageOf(options.signal?.reason));
  const controls: Controls = {
    signal: stop.signal,
    stopRun: (reason) => stop.abort(reason),
    note(text) {
      folder.log.info(text);
      options.onNote?.(folder.redact(text));
    },
  };
  const pairs = config.venue === 'embedded' && !options.baseline;
  const paired = pairs ? new JobWorker<RunConfig, JourneyCount[]>('orchestrator/run/baseline-worker') : undefined;
  if (options.signal?.aborted) interrupt();
  options.signal?.addEventListener('abort', interrupt);
  try {
    const { command, model, label, url } = config;
    const publicConfig = { ...config, ...redacted(folder.redact, { command, model, label, url }) };
    folder.journal.describeRun('config', publicConfig);
    folder.journal.describeRun('schedule', schedule);
    const hired = await hire(config, folder, options, controls);
    const baseline = paired?.run(config).catch((error: unknown) => {
      if (!stop.signal.aborted) folder.log.error({ error: messageOf(error) }, 'the paired run failed');
      return undefined;
    });
    const endPaired = (): void => void paired?.close();
    stop.signal.addEventListener('abort', endPaired);
    await playInto(folder, setup, hired, controls, options.onEvent).finally(() => hired.close());
    if (stop.signal.aborted) endPaired();
    seal(folder, { ...setup, config: publicConfig }, hired, options.baseline ?? (await baseline));
    return scoreBundle(readBundle(folder.bundlePath));
  } finally {
    options.signal?.removeEventListener('abort', interrupt);
    // If the harness has failed, an invocation may still be open.
    stop.abort('the run is over');
    await paired?.close();
    folder.close();
  }
}

/** A failure of the harness itself also ends in a sealed bundle, so that hours of evidence are not lost to it. */
async function playInto(
  folder: RunFolder,
  setup: Setup,
  hired: Hired,
  { signal, note, stopRun }: Controls,
  onEvent: MarathonOptions['onEvent'],
): Promise<void> {
  const { journal, log, workspace, redact } = folder;
  const { config } = setup;
  const crashes: string[] = [];
  let last: EvidenceEvent | undefined;
  const transcribe = (invocation: number, entry: TranscriptEntry): void => {
    folder.transcribe(invocation, entry);
    if (entry.kind !== 'end' || entry.outcome !== 'crashed' || invocation !== crashes.length + 1) return;
    if (crashes.push(`Invocation ${invocation} crashed: ${entry.error}`) !== FIRST_CRASHES) return;
    for (const crash of crashes) note(crash);
  };
  try {
    await play({
      ...setup,
      workspace,
      signal,
      onNote: note,
      onInput: (input) => journal.addInput(input),
      onEvent(event) {
        journal.addEvent(event);
        last = event;
        if (!UNLOGGED.has(event.type)) log.info({ event }, event.type);
        onEvent?.(event);
        if (crashes.length === FIRST_CRASHES && event.type === 'invocation.ended')
          stopRun(`the agent crashed in its first ${FIRST_CRASHES} invocations`);
      },
      sourceFor: ({ clock, wallNow, answers }) =>
        liveSource({
          agent: hired.agentFor({ seed: config.seed, answers }),
          clock,
          signal,
          thinkTime: config.thinkTime,
          wallNow,
          redact,
          transcribe,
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

function seal(
  folder: RunFolder,
  { config, schedule }: Setup,
  { opaque }: Hired,
  baseline: readonly JourneyCount[] | undefined,
): void {
  const members = new Map(folder.members({ agent: config.agent, model: config.model?.name, opaque }));
  members.set(MEMBER.schedule, Buffer.from(`${JSON.stringify(schedule)}\n`));
  if (baseline)
    members.set(MEMBER.baseline, Buffer.from(baseline.map((count) => `${JSON.stringify(count)}\n`).join('')));
  sealBundle(folder.bundlePath, config, members);
  folder.log.info({ bundle: folder.bundlePath }, 'sealed');
}
