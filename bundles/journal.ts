import Database from 'better-sqlite3';
import { canonicalJson } from '../common/hash.ts';
import type { EvidenceEvent } from './evidence.ts';
import type { Input } from './inputs.ts';

const JOURNAL_VERSION = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS run (name TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS inputs (position INTEGER PRIMARY KEY, json TEXT NOT NULL);
`;

/** A run's record in SQLite, written as things happen. Each row is its own transaction, so a crash loses none. */
export class Journal {
  readonly #db: Database.Database;
  readonly #addEvent: Database.Statement<[number, string]>;
  readonly #addInput: Database.Statement<[string]>;

  constructor(path: string) {
    this.#db = new Database(path);
    const version = Number(this.#db.pragma('user_version', { simple: true }));
    if (version > JOURNAL_VERSION) {
      this.#db.close();
      throw new Error(`${path} is a journal of format ${version}; this marathon reads up to ${JOURNAL_VERSION}`);
    }
    this.#db.pragma('journal_mode = WAL');
    this.#db.pragma('synchronous = NORMAL');
    this.#db.exec(SCHEMA);
    this.#db.pragma(`user_version = ${JOURNAL_VERSION}`);
    this.#addEvent = this.#db.prepare('INSERT INTO events (seq, json) VALUES (?, ?)');
    this.#addInput = this.#db.prepare('INSERT INTO inputs (json) VALUES (?)');
  }

  /** Stores a fact about the whole run, such as its config. */
  describeRun(name: string, value: unknown): void {
    this.#db.prepare('INSERT OR REPLACE INTO run (name, json) VALUES (?, ?)').run(name, canonicalJson(value));
  }

  addEvent(event: EvidenceEvent): void {
    this.#addEvent.run(event.seq, canonicalJson(event));
  }

  /** Keys keep their order, since replay must hand a tool exactly what the agent sent. */
  addInput(input: Input): void {
    this.#addInput.run(JSON.stringify(input));
  }

  get isEmpty(): boolean {
    return this.#db.prepare('SELECT 1 FROM events LIMIT 1').get() === undefined;
  }

  /** A table as JSON Lines, in the order written. */
  export(table: 'events' | 'inputs'): string {
    const rows = this.#db.prepare<[], string>(`SELECT json FROM ${table} ORDER BY rowid`).pluck().all();
    return rows.map((row) => `${row}\n`).join('');
  }

  close(): void {
    this.#db.close();
  }
}
