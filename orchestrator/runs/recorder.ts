import type { JournalledReply } from '../../agent-runtime/driver.ts';
import { redacted } from '../../agent-runtime/redaction.ts';
import type { TranscriptEntry } from '../../agent-runtime/transcript.ts';
import type { EvidenceEvent } from '../../bundles/evidence.ts';
import type { Input } from '../../bundles/inputs.ts';
import type { JournalTable } from '../../bundles/journal.ts';
import { MAX_JOURNAL_BYTES, MIB } from '../../bundles/limits.ts';
import type { DeployRecord } from '../../changes/pipeline.ts';
import { requireRoom } from '../../common/disk.ts';
import { InputError } from '../../common/errors.ts';
import type { RunFolder } from './folder.ts';
import type { JournalPosition } from './journal-position.ts';
import { saveWorkspace } from './workspace-copy.ts';
import { WorkspaceHistory } from './workspace-history.ts';

/** Events that are too many to be worth a line in the log. */
const UNLOGGED_EVENTS = new Set<EvidenceEvent['type']>(['probe.judged', 'journeys.counted', 'tool.called']);

/**
 * Writes a run into its folder. A run that is resumed by replay first repeats what the journal holds. Up to the end of
 * the last whole invocation the two must agree. After that, the journal is rewritten from the first difference.
 */
export class Recorder {
  readonly #folder: RunFolder;
  readonly #position: JournalPosition;
  readonly #fail: (error: unknown) => void;
  /** How many of each have been recorded or repeated. */
  readonly #at: { events: number; inputs: number };
  readonly #bytes: Record<JournalTable, number>;
  readonly #history: WorkspaceHistory | undefined;
  #repeating: boolean;
  #frozen = false;

  /** `fail` gets the error of a write, after which nothing more is recorded. */
  constructor(folder: RunFolder, position: JournalPosition, repeatsJournal: boolean, fail: (error: unknown) => void) {
    this.#folder = folder;
    this.#position = position;
    this.#fail = fail;
    this.#bytes = { events: folder.journal.bytesOf('events'), inputs: folder.journal.bytesOf('inputs') };
    this.#at = repeatsJournal ? { events: 0, inputs: 0 } : { events: position.events, inputs: position.inputs.length };
    this.#history = folder.keepsWorkspaceHistory ? new WorkspaceHistory(folder.journal, folder.redact) : undefined;
    this.#repeating = repeatsJournal && position.events > 0;
  }

  /** Whether the run has repeated every whole invocation of the journal. */
  get caughtUp(): boolean {
    return this.#at.events >= this.#position.settledEvents;
  }

  /** Why the run must end, once its journal holds as much as a bundle can. */
  get overLimit(): string | undefined {
    const table = (['events', 'inputs'] as const).find((each) => this.#bytes[each] > MAX_JOURNAL_BYTES[each]);
    if (!table || this.#repeating) return undefined;
    return `the run's ${table} reached their limit of ${MAX_JOURNAL_BYTES[table] / MIB} MiB`;
  }

  /** Stops recording, which leaves the folder as a crash at this moment would. */
  freeze(): void {
    this.#frozen = true;
  }

  /** Returns whether the event is in the journal. */
  event(event: EvidenceEvent): boolean {
    const { journal, log } = this.#folder;
    this.#write(() => {
      if (!this.#repeating || !journal.holdsEvent(event)) {
        this.#stopRepeating();
        this.#bytes.events += journal.addEvent(event);
        // A copy of the journal's file alone must not pass for a run that has not begun.
        if (event.seq === 0) journal.checkpoint();
        if (!UNLOGGED_EVENTS.has(event.type)) log.info({ event }, event.type);
      }
      this.#at.events++;
    });
    return !this.#frozen;
  }

  /** The end of an invocation is recorded together with the workspace that it leaves. */
  input(input: Input): void {
    const { journal, workspace } = this.#folder;
    this.#write(() => {
      if (!this.#repeating || JSON.stringify(input) !== JSON.stringify(this.#position.inputs[this.#at.inputs])) {
        this.#stopRepeating();
        if (input.kind !== 'end') this.#bytes.inputs += journal.addInput(input);
        else {
          // On a full disk the agent's writes may have failed, so the invocation must be played again.
          requireRoom(workspace.folder);
          journal.durably(() => {
            saveWorkspace(workspace.folder, journal, (change) => this.#history?.see(change));
            this.#history?.endInvocation(input.invocation);
            this.#folder.saveRecord();
            journal.dropReplies();
            this.#bytes.inputs += journal.addInput(input);
          });
        }
      }
      this.#at.inputs++;
    });
  }

  /** A model's reply has been paid for, so it is journalled even while the run is stopping. */
  reply(invocation: number, reply: JournalledReply): void {
    const { journal, redact } = this.#folder;
    this.#attempt(() =>
      journal.durably(() => {
        journal.addReply(invocation, redacted(redact, reply));
        this.#folder.saveRecord();
      }),
    );
  }

  transcribe(invocation: number, entry: TranscriptEntry): void {
    this.#write(() => this.#folder.transcripts.add(invocation, entry));
  }

  landing(deploy: string, landed: DeployRecord): void {
    this.#write(() => this.#folder.journal.addLanding(deploy, landed));
  }

  fact(name: string, value: unknown): void {
    this.#attempt(() => this.#folder.journal.durably(() => this.#folder.journal.describeRun(name, value)));
  }

  #stopRepeating(): void {
    if (!this.#repeating) return;
    if (!this.caughtUp) {
      const parent = this.#folder.saved.config.rerun?.parent.name;
      const advice =
        parent === undefined
          ? 'the journal; resume with the build that began the run'
          : `${parent}; rerun it with the build that made it, or make the run again`;
      throw new InputError(`this build of marathon does not repeat event ${this.#at.events} of ${advice}`);
    }
    this.#folder.journal.truncate(this.#at);
    this.#repeating = false;
  }

  #write(work: () => void): void {
    if (!this.#frozen) this.#attempt(work);
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.freeze();
      this.#fail(error);
    }
  }
}
