import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Statement } from 'better-sqlite3';
import { type Database, durably, openDatabase } from '../common/database.ts';
import { dateMs } from '../common/date.ts';
import { canonicalJson } from '../common/hash.ts';
import type { EventOf, EventType, EvidenceEvent } from './evidence.ts';
import type { Input } from './inputs.ts';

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

const ROWS_PER_PAGE = 2000;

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

  addEvent(event: EvidenceEvent): void {
    this.#sql('INSERT INTO events VALUES (?, ?, ?)').run(event.seq, canonicalJson(event), dateMs());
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

  /** Keys keep their order, since replay must hand a tool exactly what the agent sent. */
  addInput(input: Input): void {
    this.#sql('INSERT INTO inputs (json) VALUES (?)').run(JSON.stringify(input));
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

  /** Once a run is sealed, what served only to resume it is wiped. */
  dropResumables(): void {
    this.#db.pragma('secure_delete = ON');
    this.#db.exec('DELETE FROM files; DELETE FROM replies; DELETE FROM landings');
  }

  /** A table as JSON Lines, in the order written. */
  export(table: 'events' | 'inputs'): Buffer {
    const page = this.#sql(
      `SELECT json || char(10) FROM ${table} WHERE rowid >= ? AND rowid < ? ORDER BY rowid`,
    ).pluck();
    const [last = 0] = this.#values<number>(`SELECT rowid FROM ${table} ORDER BY rowid DESC LIMIT 1`);
    const pages: Buffer[] = [];
    for (let from = 0; from <= last; from += ROWS_PER_PAGE)
      pages.push(Buffer.from(page.all(from, from + ROWS_PER_PAGE).join('')));
    return Buffer.concat(pages);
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
    const rows = this.#sql(query)
      .pluck()
      .all(...parameters);
    return rows.map((json) => JSON.parse(String(json)) as T);
  }
}
