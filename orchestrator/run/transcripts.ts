import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Redact, redacted } from '../../agent-runtime/redaction.ts';
import { type Speaker, type TranscriptEntry, trajectoryOf } from '../../agent-runtime/transcript.ts';
import { transcriptName } from '../../bundles/manifest.ts';
import { orElse } from '../../common/errors.ts';

/** A run's transcripts while it lasts: a file for each invocation, and a line for each entry. */
export class Transcripts {
  readonly #run: string;
  readonly #folder: string;
  readonly #redact: Redact;

  constructor(runPath: string, redact: Redact) {
    this.#run = basename(runPath);
    this.#folder = join(runPath, 'transcripts');
    this.#redact = redact;
    mkdirSync(this.#folder, { recursive: true });
  }

  add(invocation: number, entry: TranscriptEntry): void {
    appendFileSync(this.#pathOf(invocation), `${JSON.stringify(redacted(this.#redact, entry))}\n`);
  }

  /** For an invocation that will be played again to the letter. */
  drop(invocation: number): void {
    rmSync(this.#pathOf(invocation), { force: true });
  }

  /** Keeps what there is of an invocation that starts again, as `0007.interrupted-1`. */
  setAside(invocation: number): void {
    let attempt = 1;
    while (existsSync(this.#pathOf(invocation, `.interrupted-${attempt}`))) attempt++;
    if (existsSync(this.#pathOf(invocation)))
      renameSync(this.#pathOf(invocation), this.#pathOf(invocation, `.interrupted-${attempt}`));
  }

  /** As a bundle holds them. */
  members(speaker: Speaker): [string, Buffer][] {
    return readdirSync(this.#folder)
      .sort()
      .map((file) => [
        `transcripts/${basename(file, '.jsonl')}.json`,
        Buffer.from(this.#trajectoryIn(join(this.#folder, file), speaker)),
      ]);
  }

  trajectory(invocation: number, speaker: Speaker): string | undefined {
    return orElse(undefined, () => this.#trajectoryIn(this.#pathOf(invocation), speaker));
  }

  /** A line that a crash cut off is passed over. */
  #trajectoryIn(path: string, speaker: Speaker): string {
    const lines = readFileSync(path, 'utf8').split('\n');
    const entries = lines.flatMap((line) => orElse([], () => [JSON.parse(line) as TranscriptEntry]));
    return `${JSON.stringify(trajectoryOf(`${this.#run}-${basename(path, '.jsonl')}`, speaker, entries))}\n`;
  }

  #pathOf(invocation: number, mark = ''): string {
    return join(this.#folder, `${transcriptName(invocation)}${mark}.jsonl`);
  }
}
