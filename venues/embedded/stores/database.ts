import { drawAt } from '../../../common/random.ts';
import type { Table } from '../../application.ts';
import type { RuntimeDeps } from '../../runtime/deps.ts';
import type { Refusal } from '../../stores/refusal.ts';
import { SEQUENTIAL_SCAN_MS, STATEMENT_MS, STORE_DEFAULTS } from '../../stores/rules.ts';
import { type ForeignSession, type StoreCommand, type StoreStatus } from '../../venue.ts';
import type { Dataset } from './dataset.ts';
import { Locks } from './locks.ts';
import { QUOTA_BYTES, type Statement, StoreServer, type Wording } from './server.ts';
import { applyStatement, WRITES } from './statements.ts';

const DISK_MB = 10_240;
/** The size of the production data that the sample in the tables represents. */
const ARCHIVE_MB = 4300;
const BEGIN_MS = 1;
const TIMED_OUT: Refusal = { message: 'canceling statement due to statement timeout', counter: 'statement_timeouts' };

/** A statement on a table, which may have to wait for locks until its deadline. */
interface Query {
  statement: Statement;
  live: boolean;
  deadlineMs: number;
  waited: boolean;
}

/** The modelled database, with PostgreSQL's causes of slowness and its errors. */
export class Database extends StoreServer<typeof STORE_DEFAULTS.db> {
  protected readonly wording: Wording = {
    expired: (service) => `password authentication failed for user "${service}"`,
    revoked: ({ operation }) => `permission denied for table ${operation.name}`,
  };
  readonly #data: Dataset;
  readonly #tables: ReadonlyMap<string, Table>;
  readonly #tableLocks: Locks;
  readonly #droppedIndexes = new Set<string>();
  #full = false;

  constructor(deps: RuntimeDeps, data: Dataset) {
    super(deps, 'db', STORE_DEFAULTS.db);
    this.#data = data;
    this.#tables = new Map(deps.application.tables.map((table) => [table.name, table]));
    this.#tableLocks = new Locks(deps.clock);
  }

  override apply(command: StoreCommand): void {
    if (command.action === 'restore_rows') return this.#data.restore(command.table, command.prefix);
    if (command.action === 'create_index' || command.action === 'drop_index') {
      const { table, index } = command;
      this.#droppedIndexes[command.action === 'drop_index' ? 'add' : 'delete'](`${table}.${index}`);
      return;
    }
    const ending = command.action === 'terminate_session' ? this.sessions.get(command.session) : undefined;
    super.apply(command);
    if (ending) this.#tableLocks.releaseAll(ending);
    const opened = command.action === 'open_session' ? this.sessions.get(command.session.id) : undefined;
    if (opened?.locksTable) this.#tableLocks.take(opened.locksTable, opened);
    this.#full = this.utilization() >= 1;
  }

  override inspect(): StoreStatus {
    const tables = [...this.#tables.values()].map(({ name, owner, indexes = [] }) => ({
      name,
      owner,
      rows: this.#data.table(name)?.count ?? 0,
      indexes: indexes.filter((index) => !this.#droppedIndexes.has(`${name}.${index}`)),
      sequentialScansOn: indexes.filter((index) => this.#droppedIndexes.has(`${name}.${index}`)),
    }));
    return { ...super.inspect(), tables };
  }

  override sample(): void {
    super.sample();
    this.gauge('disk_utilization', Math.min(1, this.utilization()));
  }

  protected space(): { dataMb: number; limitMb: number } {
    return { dataMb: ARCHIVE_MB + Math.ceil(this.#data.bytesIn('db') / 2 ** 20), limitMb: DISK_MB };
  }

  protected override needsGrant({ operation }: Statement): boolean {
    return operation.name !== '';
  }

  protected override blockedBy({ locksTable }: ForeignSession): number {
    return locksTable ? this.#tableLocks.waiting(locksTable) : 0;
  }

  protected run(statement: Statement, live: boolean): void {
    const { clock } = this.deps;
    const { hop, operation } = statement;
    const timeoutMs = this.settingsFor(live).statement_timeout_ms;
    const scans =
      live && operation.kind === 'db.query' && this.#droppedIndexes.has(`${operation.name}.${operation.key}`);
    const workMs =
      operation.kind === 'db.begin' ? BEGIN_MS : STATEMENT_MS.least + STATEMENT_MS.spread * drawAt(hop.key, 0);
    const costMs = (workMs + (scans ? SEQUENTIAL_SCAN_MS : 0)) * this.slowdown(live);
    if (scans) this.count(hop, 'sequential_scans');

    if (costMs > timeoutMs) this.refuseAfter(timeoutMs, statement, TIMED_OUT);
    else if (operation.name === '') clock.after(costMs, this.#control, statement);
    else clock.after(costMs, this.#attempt, { statement, live, deadlineMs: clock.now() + timeoutMs, waited: false });
  }

  /** Ends a statement that begins, commits or rolls back a transaction. */
  readonly #control = (statement: Statement): void => {
    if (statement.operation.kind === 'db.commit') statement.transaction?.commit();
    this.reply(statement, 'null');
  };

  readonly #attempt = (query: Query): void => {
    const { statement, live } = query;
    const lock = this.#lockInTheWay(statement, live);
    if (lock) this.#waitFor(lock.locks, lock.name, query);
    else this.reply(statement, this.#carryOut(statement, live));
  };

  #waitFor(locks: Locks, name: string, query: Query): void {
    const { statement, deadlineMs } = query;
    const nowMs = this.deps.clock.now();
    if (nowMs >= deadlineMs - 0.001) return this.reply(statement, TIMED_OUT);
    if (!query.waited) this.count(statement.hop, 'lock_waits');
    query.waited = true;
    locks.wait(name, deadlineMs - nowMs, () => this.#attempt(query));
  }

  #lockInTheWay(
    { data, operation, transaction }: Statement,
    live: boolean,
  ): { locks: Locks; name: string } | undefined {
    const { kind, name, key } = operation;
    if (live && this.#tableLocks.heldAgainst(name, undefined)) return { locks: this.#tableLocks, name };
    const { rowLocks } = data;
    if (WRITES.has(kind) && rowLocks.heldAgainst(`${name}/${key}`, transaction))
      return { locks: rowLocks, name: `${name}/${key}` };
    return undefined;
  }

  #carryOut(statement: Statement, live: boolean): string | Refusal {
    const { service, data, operation, transaction } = statement;
    const table = this.#tables.get(operation.name);
    const rows = data.table(operation.name);
    if (!table || !rows) return { message: `relation "${operation.name}" does not exist` };
    if (table.owner !== service && !table.sharedWith?.includes(service))
      return { message: this.wording.revoked(statement), counter: 'permission_denials' };
    if (transaction && (transaction.ended || transaction.data !== data))
      return { message: 'the transaction has ended' };
    if (WRITES.has(operation.kind)) {
      const refusal = this.#refusalOfWrites(live, rows.bytes);
      if (refusal) return { message: refusal, counter: 'rejected_writes' };
      if (transaction) data.rowLocks.take(`${operation.name}/${operation.key}`, transaction);
    }
    return applyStatement(statement, table, rows);
  }

  #refusalOfWrites(live: boolean, tableBytes: number): string | undefined {
    if (this.settingsFor(live).default_transaction_read_only)
      return 'cannot execute a write in a read-only transaction';
    if (live && this.#full) return 'could not extend file: No space left on device';
    return tableBytes > QUOTA_BYTES ? 'the table is over its quota' : undefined;
  }
}
