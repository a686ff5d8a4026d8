import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Statement } from 'better-sqlite3';
import type { z } from 'zod';
import { type Database, durably, isDamage, openDatabase } from '../common/database.ts';
import { dateMs } from '../common/date.ts';
import { InputError, messageOf } from '../common/errors.ts';
import { canonicalJson } from '../common/hash.ts';
import { type EventOf, type EventType, type EvidenceEvent, evidenceEventSchema } from './evidence.ts';
import { type Input, inputSchema } from './inputs.ts';
import type { WorkspaceStep } from './workspace-history.ts';

export const JOURNAL_FILE = 'journal.sqlite';

export function isRunFolder(path: string): boolean {
  return existsSync(join(path, JOURNAL_FILE));
}

const LAYOUT = {
  name: 'journal',
  version: 1,
  schema: `
    CREATE TABLE IF NOT EXISTS run (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, json TEXT NOT NULL, written_ms INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS inputs (position INTEGER PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS replies (invocation INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS landings (deploy TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, mode INTEGER NOT NULL, modified_ms REAL NOT NULL, stamp TEXT, content BLOB);
  `,
};

/** The workspace's history is kept as facts whose names start with this, so that older versions can still open the journal. */
const WORKSPACE_STEP = 'workspace step ';

/** An event or input that a bundle's reader would refuse. The journal has not stored it. */
export class InvalidRecordError extends Error {}

export type JournalTable = 'events' | 'inputs';

/** A file, folder or link of the workspace. Its content, or a link's target, is kept apart. */
export interface SavedFile {
  path: string;
  mode: number;
  modifiedMs: number;
  /** The same for as long as the file is. Null if that cannot be told. */
  stamp: string | null;
}

/** A run's record in SQLite, written as things happen. Each row is its own transaction, so a crash loses none. */
export class Journal {
  readonly #db: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(path: string) {
    this.#db = openDatabase(path, LAYOUT);
  }

  /** All of the writes happen or none does, and they outlast a power cut. */
  durably(write: () => void): void {
    durably(this.#db, write);
  }

  /** Stores a fact about the whole run, such as its config. */
  describeRun(name: string, value: unknown): void {
    this.#sql('INSERT OR REPLACE INTO run VALUES (?, ?)').run(name, JSON.stringify(value));
  }

  fact(name: string): unknown {
    return this.#values('SELECT json FROM run WHERE name = ?', name)[0];
  }

  /** Returns the bytes that the event will take in a bundle. */
  addEvent(event: EvidenceEvent): number {
    requireValid(evidenceEventSchema, event, `the event ${event.type}`);
    const json = canonicalJson(event);
    this.#sql('INSERT INTO events VALUES (?, ?, ?)').run(event.seq, json, dateMs());
    return Buffer.byteLength(json) + 1;
  }

  holdsEvent(event: EvidenceEvent): boolean {
    return Boolean(this.#sql('SELECT 1 FROM events WHERE seq = ? AND json = ?').get(event.seq, canonicalJson(event)));
  }

  /** At most `limit`, from `fromSeq` on. */
  events(fromSeq = 0, limit = -1): EvidenceEvent[] {
    return this.#values('SELECT json FROM events WHERE seq >= ? ORDER BY seq LIMIT ?', fromSeq, limit);
  }

  lastEvent(): EvidenceEvent | undefined;
  lastEvent<Type extends EventType>(type: Type): EventOf<Type> | undefined;
  lastEvent(type?: EventType): EvidenceEvent | undefined {
    const query = "SELECT json FROM events WHERE coalesce(json ->> 'type' = ?, 1) ORDER BY seq DESC LIMIT 1";
    return this.#values<EvidenceEvent>(query, type ?? null)[0];
  }

  /** The date of the latest event. */
  get writtenMs(): number | undefined {
    return this.#values<number>('SELECT written_ms FROM events ORDER BY seq DESC LIMIT 1')[0];
  }

  /** Returns the input's bytes. Keys keep their order, since replay must hand a tool exactly what the agent sent. */
  addInput(input: Input): number {
    requireValid(inputSchema, input, `the input ${input.kind}`);
    const json = JSON.stringify(input);
    this.#sql('INSERT INTO inputs (json) VALUES (?)').run(json);
    return Buffer.byteLength(json) + 1;
  }

  inputs(): Input[] {
    return this.#values('SELECT json FROM inputs ORDER BY position');
  }

  /** Keeps only the first so many of each. */
  truncate({ events, inputs }: { events: number; inputs: number }): void {
    this.#db.transaction(() => {
      this.#sql('DELETE FROM events WHERE seq >= ?').run(events);
      this.#sql('DELETE FROM inputs WHERE position > ?').run(inputs);
    })();
  }

  /** What a model answered, kept until its invocation has ended so that it is never paid for twice. */
  addReply(invocation: number, reply: unknown): void {
    this.#sql('INSERT INTO replies VALUES (?, ?)').run(invocation, JSON.stringify(reply));
  }

  replies<Reply>(invocation: number): Reply[] {
    return this.#values('SELECT json FROM replies WHERE invocation = ? ORDER BY rowid', invocation);
  }

  dropReplies(): void {
    this.#sql('DELETE FROM replies').run();
  }

  /** What it takes to make a deploy again, for a venue that cannot be replayed. */
  addLanding(deploy: string, landing: unknown): void {
    this.#sql('INSERT OR REPLACE INTO landings VALUES (?, ?)').run(deploy, JSON.stringify(landing));
  }

  landing(deploy: string): unknown {
    return this.#values('SELECT json FROM landings WHERE deploy = ?', deploy)[0];
  }

  /** Folders come before what is in them. */
  files(): SavedFile[] {
    return this.#sql(
      'SELECT path, mode, modified_ms AS modifiedMs, stamp FROM files ORDER BY path',
    ).all() as SavedFile[];
  }

  contentOf(path: string): Buffer | null {
    return this.#sql('SELECT content FROM files WHERE path = ?').pluck().get(path) as Buffer | null;
  }

  saveFile({ path, mode, modifiedMs, stamp }: SavedFile, content: Buffer | null): void {
    this.#sql('INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)').run(path, mode, modifiedMs, stamp, content);
  }

  dropFile(path: string): void {
    this.#sql('DELETE FROM files WHERE path = ?').run(path);
  }

  addWorkspaceStep(step: WorkspaceStep): void {
    this.describeRun(WORKSPACE_STEP + String(step.invocation).padStart(9, '0'), step);
  }

  /** The steps as JSON Lines, in order. Nothing may be written until it is exhausted. */
  *workspaceHistory(): Iterable<Buffer> {
    const lines = this.#sql('SELECT CAST(json || char(10) AS BLOB) FROM run WHERE name GLOB ? ORDER BY name').pluck();
    yield* lines.iterate(`${WORKSPACE_STEP}*`) as Iterable<Buffer>;
  }

  /** Once a run is sealed, what served only to resume it is wiped. */
  dropResumables(): void {
    this.#db.pragma('secure_delete = ON');
    this.#db.exec('DELETE FROM files; DELETE FROM replies; DELETE FROM landings');
    this.#sql('DELETE FROM run WHERE name GLOB ?').run(`${WORKSPACE_STEP}*`);
  }

  /** A table as JSON Lines, one line at a time, in the order written. Nothing may be written until it is exhausted. */
  *export(table: JournalTable): Iterable<Buffer> {
    const lines = this.#sql(`SELECT CAST(json || char(10) AS BLOB) FROM ${table} ORDER BY rowid`).pluck();
    yield* lines.iterate() as Iterable<Buffer>;
  }

  /** The size of a table's export. */
  bytesOf(table: JournalTable): number {
    return this.#values<number>(`SELECT total(octet_length(json) + 1) FROM ${table}`)[0] ?? 0;
  }

  /** Moves what has been written from SQLite's write-ahead log into the journal's own file. */
  checkpoint(): void {
    this.#db.pragma('wal_checkpoint(PASSIVE)');
  }

  /** Reads every page, and throws an InputError if one is damaged. */
  checkIntegrity(): void {
    const verdict = this.#read(() => String(this.#db.pragma('quick_check(1)', { simple: true })));
    if (verdict !== 'ok') throw this.#damaged(verdict.split('\n').at(-1));
  }

  /** The whole database as one file would hold it. */
  serialize(): Buffer {
    return this.#db.serialize();
  }

  close(): void {
    this.#db.close();
  }

  #sql(source: string): Statement {
    const statement = this.#statements.get(source) ?? this.#db.prepare(source);
    this.#statements.set(source, statement);
    return statement;
  }

  #values<T>(query: string, ...parameters: unknown[]): T[] {
    return this.#read(() => {
      const rows = this.#sql(query)
        .pluck()
        .iterate(...parameters);
      return Array.from(rows, (json) => JSON.parse(String(json)) as T);
    });
  }

  #read<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      const isMalformed = error instanceof SyntaxError || messageOf(error) === 'malformed JSON';
      throw isDamage(error) || isMalformed ? this.#damaged(messageOf(error)) : error;
    }
  }

  #damaged(detail: string | undefined): InputError {
    return new InputError(`${this.#db.name}: the journal is damaged (${detail}); put back a whole copy of its folder`);
  }
}

function requireValid(schema: z.ZodType, value: unknown, what: string): void {
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (issue) throw new InvalidRecordError(`${what} has a bad ${issue.path.join('.')}: ${issue.message}`);
}
