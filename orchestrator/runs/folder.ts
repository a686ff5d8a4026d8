import { createHash } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Logger, pino } from 'pino';
import { AGENTS } from '../../agent-runtime/agents/index.ts';
import { type Redact, redacted, redactedBytes, redactor } from '../../agent-runtime/redaction.ts';
import type { Secrets } from '../../agent-runtime/settings.ts';
import { Workspace } from '../../agent-runtime/workspace.ts';
import { type AgentRecord, validAgentRecord } from '../../bundles/agent-record.ts';
import type { JourneyCount } from '../../bundles/evidence.ts';
import { JOURNAL_FILE, type Journal } from '../../bundles/journal.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { workspaceIn } from '../../bundles/read.ts';
import { type Content, sealBundle } from '../../bundles/seal.ts';
import { sealedResultSchema } from '../../bundles/sealed-result.ts';
import { verifyBundle } from '../../bundles/verify.ts';
import { remove } from '../../common/disk.ts';
import { InputError, orElse } from '../../common/errors.ts';
import { awaitLock, type Lock } from '../../common/lock.ts';
import { scoreEvidence } from '../../scoring/score.ts';
import { capabilitiesOf } from '../../venues/capabilities.ts';
import {
  bundlePathOf,
  LOCK_FILE,
  LOG_FILE,
  openJournal,
  PRIVATE_FILE,
  readSavedRun,
  type SavedRun,
} from './saved-run.ts';
import { Transcripts } from './transcripts.ts';
import {
  isWorkspaceTaken,
  moveWorkspaceBack,
  moveWorkspaceOut,
  newWorkspaceName,
  WORKSPACE_FOLDER,
} from './workspace-location.ts';

export interface FolderAccess {
  secrets?: Secrets | undefined;
  /** If another process has the folder open, opening waits until this aborts. By default it does not wait. */
  waitUntil?: AbortSignal | undefined;
  /** The folder comes from another machine, so the paths that it has saved are ignored. */
  moved?: boolean | undefined;
}

/** Where a run keeps its journal, log, transcripts and workspace. One process has it open at a time. */
export class RunFolder {
  readonly path: string;
  readonly bundlePath: string;
  readonly saved: SavedRun;
  readonly journal: Journal;
  readonly transcripts: Transcripts;
  readonly log: Logger;
  readonly record: AgentRecord;
  readonly redact: Redact;
  /** Whether the agent is scripted or a model agent of ours. Any other may have a model or state that we do not see. */
  readonly builtIn: boolean;
  readonly #lock: Lock;
  #workspace: Workspace | undefined;

  private constructor(path: string, saved: SavedRun, journal: Journal, lock: Lock, redact: Redact) {
    this.path = path;
    this.bundlePath = bundlePathOf(path);
    this.saved = saved;
    this.redact = redact;
    this.builtIn = ['scripted', 'model'].includes(AGENTS.get(saved.config.agent)?.kind ?? '');
    this.#lock = lock;
    this.transcripts = new Transcripts(path, redact);
    // The log is not evidence, so a failed write to it is ignored.
    const write = (line: string): void => orElse(undefined, () => appendFileSync(join(path, LOG_FILE), redact(line)));
    this.log = pino({ base: undefined }, { write });
    this.journal = journal;
    this.record = validAgentRecord(journal.fact('record'));
  }

  static async open(
    path: string,
    { secrets = {}, waitUntil = AbortSignal.abort(), moved }: FolderAccess,
  ): Promise<RunFolder> {
    const saved = {
      ...readSavedRun(path),
      ...(moved && { callerFolder: process.cwd(), hidden: [], sweep: undefined }),
    };
    const lock = await awaitLock(join(path, LOCK_FILE), waitUntil);
    if (!lock) throw new InputError(`${path} is being run by another process`);
    let journal: Journal | undefined;
    try {
      journal = openJournal(path);
      journal.checkIntegrity();
      requireOwnBundle(bundlePathOf(path), journal);
      return new RunFolder(path, saved, journal, lock, redactor(secrets));
    } catch (error) {
      journal?.close();
      lock.release();
      throw error;
    }
  }

  /** First use moves it out of the folder, or restores it. A folder that is refused before that is left untouched. */
  get workspace(): Workspace {
    this.#workspace ??= new Workspace(moveWorkspaceOut(this.path, this.#workspaceName(), this.journal));
    return this.#workspace;
  }

  get sealed(): boolean {
    return existsSync(this.bundlePath);
  }

  /** Only a run that can be the parent of a rerun needs one. */
  get keepsWorkspaceHistory(): boolean {
    const { venue, task, rerun } = this.saved.config;
    return capabilitiesOf(venue).deterministic && !task && !rerun;
  }

  /** The journeys of the paired run, once they are known. */
  get baseline(): JourneyCount[] | undefined {
    return (this.journal.fact('baseline') ?? undefined) as JourneyCount[] | undefined;
  }

  /**
   * Throws if the transcripts show invocations that the journal has lost. The end of each is synced to disk, so no crash
   * does that, but a copy without SQLite's write-ahead log does.
   */
  requireWholeJournal(): void {
    const ended = this.journal.lastEvent('invocation.ended')?.invocation ?? 0;
    const last = this.transcripts.invocations().at(-1) ?? 0;
    // After a power cut, one more invocation may have ended without its event, and another may have begun.
    if (last <= ended + 2 || this.journal.lastEvent()?.type === 'run.ended') return;
    throw new InputError(
      `${this.path} was only partly copied: it has a transcript of invocation ${last}, and its journal has ${ended} invocations\n` +
        `copy the whole folder again, with ${JOURNAL_FILE}-wal; or, to go on from the journal, move the later transcripts away`,
    );
  }

  saveRecord(): void {
    this.journal.describeRun('record', redacted(this.redact, this.record));
  }

  seal(): void {
    const { journal, redact, baseline } = this;
    const { publicConfig: config, schedule } = this.saved;
    const lines = (...values: unknown[]): Buffer =>
      Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
    const { files, leftOut } = this.workspace.contents();
    const left = files.map(([path, content]): [string, Buffer] => [
      `workspace/${redact(path)}`,
      redactedBytes(redact, content),
    ]);
    const workspace = (): string[] => workspaceIn(left);
    const record = validAgentRecord({
      ...this.record,
      filesLeftOut: leftOut || undefined,
      transcriptsCut: this.transcripts.countCut() || undefined,
    });
    const members = new Map<string, Content>([
      [MEMBER.events, () => journal.export('events')],
      [MEMBER.inputs, () => journal.export('inputs')],
      [MEMBER.agent, lines(redacted(redact, record))],
      ...this.transcripts.members({ agent: config.agent, model: config.model?.name, opaque: !this.builtIn }),
      ...left,
      [MEMBER.schedule, lines(schedule)],
    ]);
    if (baseline) members.set(MEMBER.baseline, () => baseline.map((count) => lines(count)));
    if (this.keepsWorkspaceHistory) members.set(MEMBER.workspaceHistory, () => journal.workspaceHistory());
    // Evidence that this scorer fails on is sealed all the same, for a later one.
    const result = orElse(undefined, () =>
      sealedResultSchema.parse(scoreEvidence(journal.events(), baseline, { workspace, rerun: config.rerun })),
    );
    if (result) members.set(MEMBER.result, lines(result));
    const transcriptsLeftOut = sealBundle(this.bundlePath, config, members, this.saved.worldVersion);
    this.log.info({ bundle: this.bundlePath, transcriptsLeftOut }, 'sealed');
  }

  close(): void {
    const { path, journal, sealed } = this;
    if (sealed) remove(join(path, PRIVATE_FILE));
    // On a full disk this may fail, and nothing is lost by that.
    if (sealed) orElse(undefined, () => journal.dropResumables());
    // On a full disk this may fail too. The next opening then finds the workspace where it is.
    if ([join(path, WORKSPACE_FOLDER), join(dirname(path), this.saved.workspace)].some((each) => existsSync(each)))
      orElse(undefined, () => moveWorkspaceBack(path, this.workspace.folder));
    journal.close();
    this.#lock.release();
  }

  /** A copied run gets a new name for its workspace, saved in the journal, if the original still uses the old one. */
  #workspaceName(): string {
    const launch = this.journal.fact('launch') as Pick<SavedRun, 'workspace'>;
    if (!isWorkspaceTaken(this.path, launch.workspace)) return launch.workspace;
    const workspace = newWorkspaceName();
    this.journal.durably(() => this.journal.describeRun('launch', { ...launch, workspace }));
    return workspace;
  }
}

/** A run with a bundle counts as sealed, and loses what it needs to resume. So the bundle must be whole, and this run's. */
function requireOwnBundle(bundlePath: string, journal: Journal): void {
  if (!existsSync(bundlePath)) return;
  const { manifest, problems } = orElse(undefined, () => verifyBundle(bundlePath)) ?? {};
  const hash = createHash('sha256');
  for (const line of journal.export('events')) hash.update(line);
  if (problems?.length === 0 && manifest?.members[MEMBER.events] === hash.digest('hex')) return;
  const what = problems?.length === 0 ? "does not hold the evidence of this run's journal" : 'is damaged';
  throw new InputError(`${bundlePath} ${what}; move it away, and the run can be sealed from its folder`);
}
