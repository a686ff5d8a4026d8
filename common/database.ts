import Database from 'better-sqlite3';
import { InputError } from './errors.ts';
import { ensureSqliteAddon } from './sqlite-addon.ts';

export type { Database } from 'better-sqlite3';

export interface Layout {
  /** Such as "journal", for messages. */
  name: string;
  version: number;
  /** SQL that is run at each opening, so it must not change tables that exist. */
  schema: string;
}

/** Opens an SQLite file of ours, and makes it if need be. One of a later format is refused untouched. */
export function openDatabase(path: string, { name, version, schema }: Layout): Database.Database {
  ensureSqliteAddon();
  const db = new Database(path, { timeout: 30_000 });
  try {
    const found = Number(db.pragma('user_version', { simple: true }));
    if (found > version)
      throw new InputError(`${path} is a ${name} of format ${found}; this marathon reads up to ${version}`);
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = NORMAL');
    if (found < version) db.transaction(() => db.exec(schema).pragma(`user_version = ${version}`)).immediate();
    return db;
  } catch (error) {
    db.close();
    throw isDamage(error) ? new InputError(`${path} is not a ${name}, or is damaged`) : error;
  }
}

/** Whether SQLite failed because of what the file holds. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(NOTADB|CORRUPT)/.test(String((error as { code?: string }).code));
}

/** Commits with a sync to disk, so that this transaction and all earlier ones survive a power cut. Any commit survives a crash. */
export function durably<T>(db: Database.Database, write: () => T): T {
  db.pragma('synchronous = FULL');
  try {
    return db.transaction(write).immediate();
  } finally {
    db.pragma('synchronous = NORMAL');
  }
}
