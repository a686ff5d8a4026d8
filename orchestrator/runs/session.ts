import type { AgentSetup } from '../../agent-runtime/driver.ts';
import { journalSource } from '../../agent-runtime/journal-source.ts';
import { liveSource } from '../../agent-runtime/live-source.ts';
import { lineRedactor, redacted } from '../../agent-runtime/redaction.ts';
import type { RunControls } from '../../agent-runtime/run-controls.ts';
import type { Activity, TranscriptEntry } from '../../agent-runtime/transcript.ts';
import type { EvidenceEvent } from '../../bundles/evidence.ts';
import { InvalidRecordError } from '../../bundles/journal.ts';
import { isDiskFull } from '../../common/disk.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import { type Capabilities, capabilitiesOf } from '../../venues/capabilities.ts';
import type { Restoration } from '../../venues/user-app/undo.ts';
import { play } from '../engine/play.ts';
import type { Sink } from '../engine/sink.ts';
import { type RunSpec, specOf } from '../engine/spec.ts';
import type { PlayAgent } from '../engine/world.ts';
import { EARLY_INVOCATIONS, EarlyCrashes } from './early-crashes.ts';
import type { RunFolder } from './folder.ts';
import { endJournal, type JournalPosition, positionOf } from './journal-position.ts';
import { type AgentHandle, type AgentOptions, openAgent } from './open-agent.ts';
import { openPairedCache, pairedJourneys } from './paired.ts';
import type { PairedStore } from './paired-store.ts';
import { Recorder } from './recorder.ts';
import { RedeployResume } from './redeploy-resume.ts';
import { ReplayResume } from './replay-resume.ts';
import type { Resume } from './resume.ts';
import { DISK_FULL, RunSuspended, type Suspension } from './suspension.ts';
import { VerdictWatch } from './verdict-watch.ts';

const RESUMES: Record<Capabilities['resume'], new (folder: RunFolder) => Resume> = {
  replay: ReplayResume,
  redeploy: RedeployResume,
};

export interface SessionOptions extends AgentOptions {
  /** Made from the saved config if it is not given. */
  spec?: RunSpec | undefined;
  /** Ends the run early. What exists is sealed, marked incomplete. A run that is still catching up is suspended. */
  signal?: AbortSignal | undefined;
  /** Stops the run so that it can be resumed. */
  suspend?: AbortSignal | undefined;
  /** Awaited once the run has been played. If it rejects, the run is not sealed. */
  beforeSealing?: (() => Promise<void>) | undefined;
  /** Gets every event from the start, in a resumed run too. */
  onEvent?: ((event: EvidenceEvent) => void) | undefined;
  /** Gets what the agent does as it does it, redacted. */
  onActivity?: ((activity: Activity) => void) | undefined;
  onNote?: ((note: string) => void) | undefined;
  onRestored?: ((restoration: Restoration) => void) | undefined;
}

/** Plays a run in this process, from its start or from where its journal stands, until it is sealed or suspended. */
export class RunSession {
  readonly #folder: RunFolder;
  readonly #options: SessionOptions;
  readonly #stop = new AbortController();
  readonly #controls: RunControls;
  readonly #position: JournalPosition;
  readonly #venue: Pick<Capabilities, 'deterministic' | 'resume'>;
  readonly #resume: Resume | undefined;
  readonly #recorder: Recorder;
  readonly #crashes: EarlyCrashes;
  /** False while a resumed run has yet to record or repeat its first event. */
  #playing: boolean;
  #suspension: Suspension | undefined;
  #invalidRecord: InvalidRecordError | undefined;

  constructor(folder: RunFolder, options: SessionOptions) {
    const { journal, saved } = folder;
    const last = journal.lastEvent();
    const interrupted = last !== undefined && last.type !== 'run.ended';
    this.#folder = folder;
    this.#options = options;
    this.#venue = capabilitiesOf(saved.config.venue);
    this.#resume = interrupted ? new RESUMES[this.#venue.resume](folder) : undefined;
    this.#position = this.#resume?.position ?? positionOf(journal);
    this.#recorder = new Recorder(folder, this.#position, this.#resume?.repeatsJournal ?? false, (error) =>
      this.#writeFailed(error),
    );
    this.#crashes = new EarlyCrashes(this.#position.ends, saved.config.rerun?.firstInvocation);
    this.#playing = last === undefined;
    this.#controls = {
      signal: this.#stop.signal,
      stopRun: (reason) => this.#stop.abort(reason),
      suspendRun: (reason) => this.#suspend({ reason, asked: false }),
      note(text) {
        folder.log.info(text);
        options.onNote?.(folder.redact(text));
      },
    };
  }

  /** Resolves once the run is sealed. */
  async run(): Promise<void> {
    const { signal, suspend, beforeSealing } = this.#options;
    const folder = this.#folder;
    const listening = new AbortController();
    const on = (source: AbortSignal | undefined, act: (reason: string) => void): void => {
      const react = (): void => act(messageOf(source?.reason));
      if (source?.aborted) react();
      source?.addEventListener('abort', react, { signal: listening.signal });
    };
    on(suspend, (reason) => this.#suspend({ reason, asked: true }));
    on(signal, (reason) =>
      this.#playing && this.#recorder.caughtUp ? this.#stop.abort(reason) : this.#suspend({ reason, asked: true }),
    );
    let paired: Promise<void> | undefined;
    try {
      // An agent's sandbox can hide only a folder that is already there.
      const cache = openPairedCache();
      const agent = folder.journal.lastEvent()?.type === 'run.ended' ? undefined : await this.#openAgent();
      paired = this.#playPaired(cache);
      if (agent) await this.#play(agent).finally(() => agent.close());
      await paired;
      if (this.#suspension) throw new RunSuspended(folder.path, this.#suspension);
      folder.saveRecord();
      await beforeSealing?.();
      folder.seal();
    } catch (error) {
      throw this.#suspension ? new RunSuspended(folder.path, this.#suspension) : error;
    } finally {
      listening.abort();
      // If the harness has failed, an invocation may still be open.
      this.#recorder.freeze();
      this.#stop.abort('the run is over');
      await paired;
    }
  }

  #openAgent(): Promise<AgentHandle> {
    const { ends, open } = this.#position;
    const first = this.#folder.saved.config.rerun?.firstInvocation ?? 1;
    const spent = ends.flatMap(({ invocation, usage }) => (invocation >= first && usage) || []);
    const paid = { spent, checked: spent.length > 0 || Boolean(open?.replies.length) };
    const { onActivity, secrets = {} } = this.#options;
    const redact = onActivity && lineRedactor(secrets);
    const onOutput: AgentSetup['onOutput'] =
      redact && ((stream, line) => onActivity({ kind: 'line', stream, text: redact(line) }));
    return openAgent(this.#folder, this.#options, { ...this.#controls, paid, onOutput });
  }

  /** Plays the paired run and journals its journeys. If it fails, the run is sealed without them. */
  async #playPaired(cache: PairedStore | undefined): Promise<void> {
    const { saved, baseline, log } = this.#folder;
    const { signal } = this.#stop;
    if (!this.#venue.deterministic || saved.config.task || saved.config.rerun || baseline) return;
    try {
      this.#recorder.fact('baseline', await pairedJourneys(saved, cache, signal));
    } catch (error) {
      if (isDiskFull(error)) this.#suspendFor(error);
      else if (!signal.aborted) log.error({ error: messageOf(error) }, 'the paired run failed');
    }
  }

  async #play(agent: AgentHandle): Promise<void> {
    const { journal, saved } = this.#folder;
    const { spec = specOf(saved.config, saved.schedule), secrets, onEvent } = this.#options;
    const start = this.#resume?.start(spec, () => this.#recorder.caughtUp);
    if (start?.kind === 'mid-run') for (const event of start.events) onEvent?.(event);
    try {
      await play(spec, this.#playAgent(agent), this.#sink(spec), {
        start,
        signal: this.#stop.signal,
        variables: secrets?.variables,
        staleNamespace: journal.fact('namespace') as string | undefined,
      });
    } catch (error) {
      if (!this.#invalidRecord) this.#playFailed(error);
    }
    if (this.#invalidRecord && !endJournal(journal, `the harness failed: ${this.#invalidRecord.message}`))
      throw this.#invalidRecord;
  }

  /** The journal gives the inputs of the invocations that are over, and the live agent gives the rest. */
  #playAgent(agent: AgentHandle): PlayAgent {
    const { workspace, redact, saved, journal } = this.#folder;
    const { inputs, ends, settledInputs, settledEvents } = this.#position;
    // A rerun is made to be quick. Any other run checks every reply, to notice a build that answers differently.
    const trusted = saved.config.rerun ? journal.events(0, settledEvents) : [];
    const lastEnded = ends.at(-1)?.invocation ?? 0;
    return {
      workspace,
      sourceFor: ({ clock, wallNow, site, answers }) => {
        const journalled = journalSource(inputs, trusted);
        const live = liveSource({
          agent: agent.agentFor({ seed: saved.config.seed, answers }),
          clock,
          signal: this.#stop.signal,
          thinkTime: saved.config.thinkTime,
          wallNow,
          site,
          redact,
          transcribe: (invocation, entry) => this.#transcribe(invocation, entry),
          keep: (invocation, reply) => this.#recorder.reply(invocation, reply),
          earlierCalls: inputs.slice(0, settledInputs).filter((input) => input.kind === 'call'),
          interrupted: this.#resume?.repeatedInvocation,
        });
        return {
          begin: (briefing, slotEndMs) => {
            const { invocation } = briefing;
            if (invocation <= lastEnded) return journalled.begin(briefing, slotEndMs);
            this.#options.onActivity?.({ kind: 'start', invocation, atMs: clock.now() });
            return live.begin(briefing, slotEndMs);
          },
        };
      },
    };
  }

  #sink(spec: RunSpec): Sink {
    const recorder = this.#recorder;
    const verdicts = spec.config.rerun && new VerdictWatch(spec, spec.config.rerun);
    return {
      onEvent: (event) => {
        this.#record(event);
        if (verdicts?.areInAfter(event)) this.#controls.stopRun('the rerun has its verdicts');
      },
      onInput: (input) => recorder.input(input),
      onLanding: this.#venue.resume === 'redeploy' ? (deploy, landed) => recorder.landing(deploy, landed) : undefined,
      onNamespace: (name) => recorder.fact('namespace', name),
      onRestored: this.#options.onRestored,
      onNote: this.#controls.note,
    };
  }

  /** Journals an event, and stops the run if its journal is full or its agent is broken. */
  #record(event: EvidenceEvent): void {
    const { note, stopRun } = this.#controls;
    if (!this.#recorder.event(event)) return;
    this.#playing = true;
    this.#options.onEvent?.(event);
    if (this.#recorder.overLimit) stopRun(this.#recorder.overLimit);
    if (!this.#crashes.provesBroken(event)) return;
    for (const message of this.#crashes.messages) note(message);
    stopRun(`the agent crashed in its first ${EARLY_INVOCATIONS} invocations`);
  }

  #transcribe(invocation: number, entry: TranscriptEntry): void {
    this.#recorder.transcribe(invocation, entry);
    this.#options.onActivity?.(redacted(this.#folder.redact, entry));
    if (entry.kind === 'end' && entry.outcome === 'crashed') this.#crashes.add(invocation, entry.error);
  }

  /** On the embedded venue a bad value would only come again, so the run is sealed up to it. Otherwise it is suspended. */
  #writeFailed(error: unknown): void {
    if (!(error instanceof InvalidRecordError) || !this.#venue.deterministic) return this.#suspendFor(error);
    this.#invalidRecord = error;
    this.#stop.abort(error.message);
  }

  /** A cluster may come back. A failure of the embedded venue would only come again, so its evidence is sealed. */
  #playFailed(error: unknown): void {
    const { journal, log } = this.#folder;
    const last = journal.lastEvent();
    if (this.#suspension) return;
    log.error({ err: error }, 'the harness failed');
    if (isDiskFull(error) || (last && (!this.#venue.deterministic || !this.#recorder.caughtUp)))
      return this.#suspendFor(error);
    if (!last || last.type === 'run.ended') throw error;
    const reason = `the harness failed: ${messageOf(error)}`;
    journal.addEvent({ type: 'run.ended', seq: last.seq + 1, atMs: last.atMs, complete: false, reason });
  }

  #suspendFor(error: unknown): void {
    const reason = error instanceof InputError ? error.message : `the harness failed: ${messageOf(error)}`;
    this.#suspend({ reason: isDiskFull(error) ? DISK_FULL : reason, asked: false });
  }

  #suspend(suspension: Suspension): void {
    if (!this.#suspension) this.#folder.log.warn(suspension, 'suspended');
    this.#suspension ??= suspension;
    this.#recorder.freeze();
    this.#stop.abort(suspension.reason);
  }
}
