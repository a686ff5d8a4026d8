import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { destination, type Logger, pino } from 'pino';
import type { TranscriptEntry } from '../../agent-runtime/live-source.ts';
import { Workspace } from '../../agent-runtime/workspace.ts';
import { Journal } from '../../bundles/journal.ts';
import { MEMBER } from '../../bundles/manifest.ts';
import { InputError, messageOf } from '../../common/errors.ts';
import type { RunConfig } from './config.ts';

/** Where a run keeps its journal, log, transcripts and workspace while it lasts. Its bundle goes beside it. */
export class RunFolder {
  readonly path: string;
  readonly bundlePath: string;
  readonly journal: Journal;
  readonly workspace: Workspace;
  readonly log: Logger;
  readonly #logFile: ReturnType<typeof destination>;

  constructor(out: string, config: RunConfig) {
    this.path = claimFolder(resolve(out), `${config.app}-${config.agent}-seed${config.seed}`);
    this.bundlePath = `${this.path}.tar.gz`;
    this.journal = new Journal(join(this.path, 'journal.sqlite'));
    this.workspace = new Workspace(join(this.path, 'workspace'));
    this.#logFile = destination({ dest: join(this.path, 'log.jsonl'), sync: true });
    this.log = pino({ base: undefined }, this.#logFile);
    mkdirSync(join(this.path, 'transcripts'));
  }

  transcribe(invocation: number, entry: TranscriptEntry): void {
    appendFileSync(
      join(this.path, 'transcripts', `${String(invocation).padStart(4, '0')}.jsonl`),
      `${JSON.stringify(entry)}\n`,
    );
  }

  /** What this folder gives to the bundle. */
  members(): [string, Buffer][] {
    const transcripts = readdirSync(join(this.path, 'transcripts'))
      .sort()
      .map((name) => `transcripts/${name}`);
    const workspace = this.workspace.list().map(({ path }) => `workspace/${path}`);
    return [
      [MEMBER.events, Buffer.from(this.journal.export('events'))],
      [MEMBER.inputs, Buffer.from(this.journal.export('inputs'))],
      ...[...transcripts, ...workspace].map((name): [string, Buffer] => [name, readFileSync(join(this.path, name))]),
    ];
  }

  /** A run that never began leaves no folder. */
  close(): void {
    const { isEmpty } = this.journal;
    this.journal.close();
    this.#logFile.end();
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
