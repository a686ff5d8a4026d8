import type { Dataset } from './dataset.ts';
import type { Rows } from './rows.ts';

/** Writes that nobody else sees until they are committed, and the row locks that guard them. */
export class Transaction {
  readonly data: Dataset;
  ended = false;
  readonly #writes = new Map<string, { json: string | undefined; apply(): void }>();

  constructor(data: Dataset) {
    this.data = data;
  }

  get(table: string, rows: Rows, key: string): string | undefined {
    const write = this.#writes.get(`${table}/${key}`);
    return write ? write.json : rows.get(key);
  }

  put(table: string, rows: Rows, key: string, json: string | undefined, ttlMs: number | undefined): void {
    this.#writes.set(`${table}/${key}`, { json, apply: () => rows.put(key, json, ttlMs) });
  }

  commit(): void {
    for (const write of this.#writes.values()) write.apply();
    this.rollBack();
  }

  rollBack(): void {
    this.ended = true;
    this.#writes.clear();
    this.data.rowLocks.releaseAll(this);
  }
}
