import type { Clock } from '../../../common/clock.ts';
import { obtain, sum } from '../../../common/collections.ts';
import type { Table } from '../../application.ts';
import { Locks } from './locks.ts';
import { Rows } from './rows.ts';

type Seed = ReadonlyMap<string, { indexes: Table['indexes']; rows: Rows }>;

/** One whole copy of the stored data. Users share one; each journey of a probe gets one of its own. */
export class Dataset {
  readonly rowLocks: Locks;
  readonly #clock: Clock;
  readonly #seed: Seed;
  readonly #tables = new Map<string, Rows>();
  readonly #caches = new Map<string, Rows>();

  private constructor(seed: Seed, clock: Clock) {
    this.rowLocks = new Locks(clock);
    this.#clock = clock;
    this.#seed = seed;
  }

  static seeded(tables: readonly Table[], clock: Clock): Dataset {
    const seed = tables.map(({ name, indexes, rows: initial = {} }) => {
      const rows = new Rows(clock, indexes);
      for (const [key, row] of Object.entries(initial)) rows.put(key, JSON.stringify(row));
      return [name, { indexes, rows }] as const;
    });
    return new Dataset(new Map(seed), clock);
  }

  /** A new dataset with only the seed rows. It copies nothing. */
  fresh(): Dataset {
    return new Dataset(this.#seed, this.#clock);
  }

  /**
   * A new dataset that reads the given tables through to this dataset, and so too the keys of one service's cache that
   * start with `cachePrefix`, if that is given. It keeps its writes to itself.
   */
  overlayFor(service: string, tables: readonly string[], cachePrefix: string | undefined): Dataset {
    const seed = [...this.#seed].map(([name, each]) => {
      const rows = tables.includes(name) ? this.table(name) : undefined;
      return [name, rows ? { ...each, rows } : each] as const;
    });
    const overlay = new Dataset(new Map(seed), this.#clock);
    if (cachePrefix !== undefined)
      overlay.#caches.set(service, new Rows(this.#clock, [], this.cacheOf(service), cachePrefix));
    return overlay;
  }

  /**
   * Copies this overlay's writes into the dataset under it. The arguments must be those that `overlayFor` was given.
   */
  writeThrough(service: string, tables: readonly string[]): void {
    for (const rows of [this.#caches.get(service), ...tables.map((name) => this.#tables.get(name))])
      rows?.writeThrough();
  }

  table(name: string): Rows | undefined {
    return this.#tables.get(name) ?? this.#openTable(name);
  }

  /**
   * Sets the table's seed rows whose keys start with the prefix to their seed values. PostgreSQL would wait for a
   * transaction that has one of them locked, so such a row is set again when its transaction ends.
   */
  restore(table: string, prefix: string): void {
    const rows = this.table(table);
    for (const { key, base } of rows?.list(prefix) ?? []) {
      if (base === undefined) continue;
      rows?.restore(key);
      this.rowLocks.onRelease(`${table}/${key}`, () => rows?.restore(key));
    }
  }

  /** Each service has keys of its own in the cache. */
  cacheOf(service: string): Rows {
    return obtain(this.#caches, service, this.#emptyRows);
  }

  bytesIn(store: 'db' | 'cache'): number {
    return sum([...(store === 'db' ? this.#tables : this.#caches).values()].map((rows) => rows.bytes));
  }

  expire(): void {
    for (const rows of [...this.#tables.values(), ...this.#caches.values()]) rows.expire();
  }

  readonly #emptyRows = (): Rows => new Rows(this.#clock);

  #openTable(name: string): Rows | undefined {
    const seed = this.#seed.get(name);
    const rows = seed && new Rows(this.#clock, seed.indexes, seed.rows);
    if (rows) this.#tables.set(name, rows);
    return rows;
  }
}
