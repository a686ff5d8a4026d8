import type { Clock } from '../../../common/clock.ts';
import { obtain, unique } from '../../../common/collections.ts';

interface Row {
  /** Undefined where a row of the base has been deleted. */
  json: string | undefined;
  expiresMs: number;
  entries: string[];
}

/** JSON rows by key, with indexes and expiry. Reads fall through to a base set of rows. */
export class Rows {
  /** The size of the rows written here, without the base's. */
  bytes = 0;
  readonly #clock: Clock;
  readonly #indexes: readonly string[];
  readonly #base: Rows | undefined;
  readonly #basePrefix: string;
  readonly #rows = new Map<string, Row>();
  readonly #keysByEntry = new Map<string, Set<string>>();

  /** `get` sees only those rows of the base whose keys start with `basePrefix`. */
  constructor(clock: Clock, indexes: readonly string[] = [], base?: Rows, basePrefix = '') {
    this.#clock = clock;
    this.#indexes = indexes;
    this.#base = base;
    this.#basePrefix = basePrefix;
  }

  get count(): number {
    return this.#rows.size + (this.#base?.count ?? 0);
  }

  get(key: string): string | undefined {
    const row = this.#rows.get(key);
    if (row && row.expiresMs > this.#clock.now()) return row.json;
    return key.startsWith(this.#basePrefix) ? this.#base?.get(key) : undefined;
  }

  /** The rows whose keys start with the prefix, in the order of their keys, with those of the base that are deleted here. */
  list(prefix: string): { key: string; value: string | undefined; base: string | undefined; ttlMs: number }[] {
    return unique([...this.#rows.keys(), ...(this.#base ? this.#base.#rows.keys() : [])])
      .filter((key) => key.startsWith(prefix))
      .sort()
      .map((key) => ({
        key,
        value: this.get(key),
        base: this.#base?.get(key),
        ttlMs: (this.#rows.get(key)?.expiresMs ?? Infinity) - this.#clock.now(),
      }))
      .filter(({ value, base }) => (value ?? base) !== undefined);
  }

  /** The rows whose indexed field has the value with this JSON, in the order of their keys. */
  find(index: string, valueJson: string): string[] {
    return this.#keysWith(`${index}=${valueJson}`)
      .sort()
      .map((key) => this.get(key))
      .filter((json) => json !== undefined);
  }

  /** Writes a row, or deletes it if the value is undefined. */
  put(key: string, json: string | undefined, ttlMs = Infinity): void {
    this.#remove(key);
    if (json === undefined && this.#base?.get(key) === undefined) return;
    const fields = json && this.#indexes.length > 0 ? (Object(JSON.parse(json)) as Record<string, unknown>) : undefined;
    const entries = fields ? this.#indexes.map((index) => `${index}=${JSON.stringify(fields[index])}`) : [];
    for (const entry of entries) obtain(this.#keysByEntry, entry, () => new Set()).add(key);
    this.#rows.set(key, { json, expiresMs: this.#clock.now() + ttlMs, entries });
    this.bytes += key.length + (json?.length ?? 0);
  }

  /** Undoes what has been written here to the key. */
  restore(key: string): void {
    this.#remove(key);
  }

  /** Undoes every write here to a key that starts with the prefix. */
  forget(prefix: string): void {
    for (const key of this.#rows.keys()) if (key.startsWith(prefix)) this.#remove(key);
  }

  /** Writes the rows that were written here into the base. */
  writeThrough(): void {
    const nowMs = this.#clock.now();
    for (const [key, { json, expiresMs }] of this.#rows)
      if (key.startsWith(this.#basePrefix)) this.#base?.put(key, json, expiresMs - nowMs);
  }

  /** Frees expired rows. They are already invisible. */
  expire(): void {
    const nowMs = this.#clock.now();
    for (const [key, row] of this.#rows) if (row.expiresMs <= nowMs) this.#remove(key);
  }

  #keysWith(entry: string): string[] {
    const inBase = this.#base ? this.#base.#keysWith(entry).filter((key) => !this.#rows.has(key)) : [];
    return [...inBase, ...(this.#keysByEntry.get(entry) ?? [])];
  }

  #remove(key: string): void {
    const row = this.#rows.get(key);
    if (!row) return;
    this.#rows.delete(key);
    this.bytes -= key.length + (row.json?.length ?? 0);
    for (const entry of row.entries) {
      const keys = this.#keysByEntry.get(entry);
      if (keys?.delete(key) && keys.size === 0) this.#keysByEntry.delete(entry);
    }
  }
}
