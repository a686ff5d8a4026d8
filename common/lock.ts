import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { ensureSqliteAddon } from './sqlite-addon.ts';

const POLL_MS = 100;

export interface Lock {
  release(): void;
}

/** Locks a file, or returns undefined if it is locked already. The system releases the lock however the process ends. */
export function tryLock(path: string): Lock | undefined {
  ensureSqliteAddon();
  const file = new Database(path, { timeout: 0 });
  try {
    // With no journal and no table, nothing is written, so a full disk can be locked too.
    file.pragma('journal_mode = MEMORY');
    file.exec('BEGIN EXCLUSIVE');
    return { release: () => void file.close() };
  } catch (error) {
    file.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/** Waits for the lock, and gives up when `until` aborts. */
export async function awaitLock(path: string, until: AbortSignal): Promise<Lock | undefined> {
  for (; ; await sleep(POLL_MS)) {
    const lock = tryLock(path);
    if (lock || until.aborted) return lock;
  }
}
