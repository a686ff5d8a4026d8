import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { destination, type Logger, pino } from 'pino';
import { type Redact, redacted } from '../../agent-runtime/redaction.ts';
import { type Speaker, type TranscriptEntry, trajectoryOf } from '../../agent-runtime/transcript.ts';
import { Workspace } from '../../agent-runtime/workspace.ts';
import type { AgentRecord } from '../../bundles/agent-record.ts';
import { Journal } from '../../bundles/journal.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import type { RunConfig } from './config.ts';

/** Where a run keeps its journal, log, transcripts and workspace while it lasts. Its bundle goes beside it. */
export class RunFolder {
  readonly out: string;
  readonly path: string;
  readonly bundlePath: string;
  readonly journal: Journal;
  readonly workspace: Workspace;
  readonly log: Logger;
  readonly record: AgentRecord = { servedModels: [] };
  readonly redact: Redact;
  readonly #logFile: ReturnType<typeof destination>;

  constructor(out: string, config: RunConfig, redact: Redact) {
    this.out = resolve(out);
    this.path = claimFolder(this.out, `${config.app}-${config.agent}-seed${config.seed}`);
    this.bundlePath = `${this.path}.tar.gz`;
    this.redact = redact;
    this.journal = new Journal(join(this.path, 'journal.sqlite'));
    // Even a sandboxed process can read its workspace's real path, so until the end that does not name the seed.
    this.workspace = new Workspace(mkdtempSync(join(this.out, '.workspace-')));
    symlinkSync(join('..', basename(this.workspace.folder)), join(this.path, 'workspace'), 'junction');
    this.#logFile = destination({ dest: join(this.path, 'log.jsonl'), sync: true });
    this.log = pino({ base: undefined, hooks: { streamWrite: redact } }, this.#logFile);
    mkdirSync(join(this.path, 'transcripts'));
  }

  transcribe(invocation: number, entry: TranscriptEntry): void {
    const path = join(this.path, 'transcripts', `${String(invocation).padStart(4, '0')}.jsonl`);
    appendFileSync(path, `${JSON.stringify(redacted(this.redact, entry))}\n`);
  }

  /** What this folder gives to the bundle. */
  members(speaker: Speaker): [string, Buffer][] {
    const json = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);
    const transcripts = readdirSync(join(this.path, 'transcripts'))
      .sort()
      .map((file): [string, Buffer] => {
        const number = basename(file, '.jsonl');
        const lines = readFileSync(join(this.path, 'transcripts', file), 'utf8')
          .trimEnd()
          .split('\n');
        const entries = lines.map((line) => JSON.parse(line) as TranscriptEntry);
        return [`transcripts/${number}.json`, json(trajectoryOf(`${basename(this.path)}-${number}`, speaker, entries))];
      });
    const { files, leftOut } = this.workspace.contents();
    // Latin-1 carries any bytes through unchanged.
    const clean = (content: Buffer): Buffer => Buffer.from(this.redact(content.toString('latin1')), 'latin1');
    return [
      [MEMBER.events, Buffer.from(this.journal.export('events'))],
      [MEMBER.inputs, Buffer.from(this.journal.export('inputs'))],
      [MEMBER.agent, json(redacted(this.redact, { ...this.record, filesLeftOut: leftOut || undefined }))],
      ...transcripts,
      ...files.map(([path, content]): [string, Buffer] => [`workspace/${this.redact(path)}`, clean(content)]),
    ];
  }

  /** A run that never began leaves no folder. */
  close(): void {
    const { isEmpty } = this.journal;
    this.journal.close();
    this.#logFile.end();
    rmSync(join(this.path, 'workspace'));
    renameSync(this.workspace.folder, join(this.path, 'workspace'));
    if (isEmpty) rmSync(this.path, { recursive: true });
  }
}

/** Makes a folder that no other run has, even one starting at the same moment. Nothing is ever overwritten. */
function claimFolder(out: string, name: string): string {
  for (let number = 1; ; number++) {
    const path = join(out, number === 1 ? name : `${name}-${number}`);
    try {
      mkdirSync(out, { recursive: true });
      if (existsSync(`${path}.tar.gz`)) continue;
      mkdirSync(path);
      return path;
    } catch (error) {
      if (!existsSync(path))
        throw new InputError(`cannot write to ${out} (${messageOf(error)}); choose another folder with --out`);
    }
  }
}
