import { obtain } from '../../../common/collections.ts';
import { STORES, usersOf } from '../../application.ts';
import { portError } from '../../runtime/addresses.ts';
import type { RuntimeDeps } from '../../runtime/deps.ts';
import { answerAfter, type Flow, type Hop, type ProbeMark, type Receiver } from '../../runtime/hop.ts';
import type { Mesh } from '../../runtime/mesh.ts';
import type { Operation } from '../../runtime/protocol.ts';
import { type PlatformSettings, STORE_PORTS } from '../../runtime/settings.ts';
import type { StoreAccess } from '../../runtime/store-access.ts';
import { storeOf } from '../../runtime/store-client.ts';
import { MAX_ITEMS_READ } from '../../stores/rules.ts';
import type { DataRange, StoreCommand, StoredItem } from '../../venue.ts';
import { Cache } from './cache.ts';
import { Database } from './database.ts';
import { Dataset } from './dataset.ts';
import { Queue } from './queue.ts';
import { Transaction } from './transaction.ts';

/** The three modelled stores and their data. On a cluster they are the stand-ins for the real ones. */
export class ModelStores {
  readonly db: Database;
  readonly cache: Cache;
  readonly queue: Queue;
  readonly usersData: Dataset;
  readonly #deps: RuntimeDeps;
  readonly #probedDatasets = new Map<string, Dataset>();
  readonly #probesData = new WeakMap<ProbeMark, Dataset>();

  constructor(deps: RuntimeDeps, mesh: Mesh) {
    this.#deps = deps;
    this.usersData = Dataset.seeded(deps.application.tables, deps.clock);
    this.db = new Database(deps, this.usersData);
    this.cache = new Cache(deps, this.usersData);
    this.queue = new Queue(deps, mesh);
  }

  /** A service's access to the stores. Without `platform`, its addresses are not checked. */
  accessFor(service: string, platform?: PlatformSettings): StoreAccess {
    const { clock } = this.#deps;
    const execute = (hop: Hop, operation: Operation, caller: Receiver, transaction?: Transaction): void => {
      const store = storeOf(operation);
      const address = platform?.stores.get(store);
      const refusal = address && portError(address, STORE_PORTS[store]);
      if (refusal) return answerAfter(clock, 1, caller, 500, refusal);
      const data = this.#dataOf(hop.flow);
      this[store].execute({ service, hop, operation, data, transaction, caller, startMs: clock.now() });
    };
    return {
      execute,
      session: ({ flow }) => {
        const transaction = new Transaction(this.#dataOf(flow));
        return {
          execute: (hop, operation, caller) => execute(hop, operation, caller, transaction),
          close: () => transaction.rollBack(),
        };
      },
    };
  }

  /** The range has passed `checkRange`. */
  read(range: DataRange): StoredItem[] {
    if (range.store === 'queue') return this.queue.deliveries.deadLetters(range);
    if (range.store === 'cache') {
      const entries = this.usersData.cacheOf(range.service).list(range.prefix).slice(0, MAX_ITEMS_READ);
      return entries.map(({ key, value, ttlMs }) => ({ key, value, ttlMs }));
    }
    const rows = this.usersData.table(range.table)?.list(range.prefix) ?? [];
    return rows.slice(0, MAX_ITEMS_READ).map(({ key, value, base }) => ({ key, value, seed: base }));
  }

  stored(flow: Flow, table: string, key: string): string | undefined {
    return this.#dataOf(flow).table(table)?.get(key);
  }

  /** After a successful probe journey that read the users' data, keeps its target's writes for later probes to read. */
  probePassed(probe: ProbeMark): void {
    const { target: service, usersDataFor, usersDataIn } = probe;
    if (service === undefined || service !== usersDataFor || usersDataIn) return;
    this.#probedDatasetOf(service).expire();
    this.#probesData.get(probe)?.writeThrough(service, this.#tablesOf(service));
  }

  /** What a command mends in the users' data, it mends in the writes that are kept for later probes too. */
  mendProbesWrites(command: StoreCommand): void {
    for (const data of this.#probedDatasets.values()) {
      if (command.action === 'restore_rows') data.restore(command.table, command.prefix);
      if (command.action === 'evict') data.cacheOf(command.service).forget(command.prefix);
    }
  }

  /** Copies what a probe's journey wrote to its part of the users' data into that data. */
  keepWrites(probe: ProbeMark): void {
    const { usersDataFor: service, usersDataIn: scope } = probe;
    if (service && scope) this.#probesData.get(probe)?.writeThrough(service, 'table' in scope ? [scope.table] : []);
  }

  sample(): void {
    this.usersData.expire();
    for (const store of STORES) this[store].sample();
  }

  #dataOf({ probe }: Flow): Dataset {
    if (!probe) return this.usersData;
    let data = this.#probesData.get(probe);
    if (!data) this.#probesData.set(probe, (data = this.#newDataFor(probe)));
    return data;
  }

  #newDataFor({ usersDataFor: service, usersDataIn: scope }: ProbeMark): Dataset {
    if (service === undefined) return this.usersData.fresh();
    if (!scope) return this.#probedDatasetOf(service).overlayFor(service, this.#tablesOf(service), '');
    return 'table' in scope
      ? this.usersData.overlayFor(service, [scope.table], undefined)
      : this.usersData.overlayFor(service, [], scope.cachePrefix);
  }

  /**
   * The users' data, overlaid with what earlier probes of a service wrote. Those writes replace the users' when no user
   * reaches the service.
   */
  #probedDatasetOf(service: string): Dataset {
    return obtain(this.#probedDatasets, service, () => this.usersData.overlayFor(service, this.#tablesOf(service), ''));
  }

  #tablesOf(service: string): string[] {
    return this.#deps.application.tables.flatMap((table) => (usersOf(table).includes(service) ? table.name : []));
  }
}
