import pg from 'pg';
import { round } from '../../../../common/collections.ts';
import { messageOf } from '../../../../common/errors.ts';
import { isZone, usersOf } from '../../../application.ts';
import type { RuntimeDeps } from '../../../runtime/deps.ts';
import type { Flow } from '../../../runtime/hop.ts';
import type { Operation } from '../../../runtime/protocol.ts';
import { MAX_ITEMS_READ, MAX_ROWS, rolesOf, STATEMENT_MS, STORE_DEFAULTS } from '../../../stores/rules.ts';
import { COLUMN, type Gauge } from '../../../telemetry/metric-names.ts';
import {
  type ForeignSession,
  type StoreCommand,
  StoreCommandError,
  type StoredItem,
  type StoreSetting,
  type StoreStatus,
} from '../../../venue.ts';
import { variable } from '../environment.ts';
import { SPOOL } from '../protocol.ts';
import { postgresPool } from '../stores/postgres.ts';
import { indexName, quoted, SEED_SPACE, spaceOf, USERS_SPACE } from '../stores/sql.ts';
import { ForeignSessions, type StoreAdmin } from './admin.ts';
import { createIndex, schemaOf } from './schema.ts';

const MI = 2 ** 20;
const ROUNDS_PER_SWEEP = 2;
/** An administrator is exempt from the settings that faults change. */
const EXEMPT = '-c statement_timeout=0 -c default_transaction_read_only=off';
const PARAMETERS: Record<string, string> = {
  statement_timeout_ms: 'statement_timeout',
  default_transaction_read_only: 'default_transaction_read_only',
};

function adminPool(max: number, lockTimeoutMs: number): pg.Pool {
  const options = `${EXEMPT} -c lock_timeout=${lockTimeoutMs}`;
  return postgresPool({
    user: 'postgres',
    password: variable('ADMIN_PASSWORD'),
    max,
    options,
    connectionTimeoutMillis: 10_000,
  });
}

/** For a statement that may meet a lock, which is the caller's to hear of. */
function asRefusal(error: unknown): never {
  throw new StoreCommandError(messageOf(error));
}

/** The real PostgreSQL's administrator. */
export class DatabaseAdmin implements StoreAdmin {
  readonly #deps: RuntimeDeps;
  readonly #commands = adminPool(4, 3000);
  /** The connections for reads and housekeeping, which time out when they meet a lock. */
  readonly #reads = adminPool(8, 500);
  readonly #foreign = adminPool(8, 0);
  readonly #sessions = new ForeignSessions('db');
  readonly #rowCounts = new Map<string, number>();
  #waiting = new Set<string>();
  #rounds = 0;

  constructor(deps: RuntimeDeps) {
    this.#deps = deps;
  }

  async setUp(): Promise<void> {
    for (const [setting, value] of Object.entries(STORE_DEFAULTS.db)) await this.#set(setting, value);
    await this.#commands.query(schemaOf(this.#deps.application, variable('CLIENT_PASSWORD')));
    for (const { name } of this.#deps.application.tables) await this.#sweep(name);
  }

  async stored(flow: Flow, table: string, key: string): Promise<string | undefined> {
    const { rows } = await this.#reads.query<{ doc: string | null }>(
      `SELECT doc FROM ${quoted(table)} WHERE key = $1 AND space IN ($2, $3) AND expires > now() ORDER BY space = $3`,
      [key, spaceOf(flow), SEED_SPACE],
    );
    return rows[0]?.doc ?? undefined;
  }

  /** What users have written of the rows that an operation names. */
  async usersRows({ kind, name, key, body }: Operation): Promise<{ key: string; doc: string | null }[]> {
    const [condition, value] =
      kind === 'db.query'
        ? [`field(doc, ${pg.escapeLiteral(key)}) = $2::jsonb`, body]
        : ['key = ANY ($2::text[])', kind === 'db.getMany' ? (JSON.parse(body) as unknown) : [key]];
    const { rows } = await this.#reads.query<{ key: string; doc: string | null }>(
      `SELECT key, doc FROM ${quoted(name)} WHERE space = $1 AND expires > now() AND ${condition} LIMIT ${MAX_ROWS}`,
      [USERS_SPACE, value],
    );
    return rows;
  }

  async read({ table, prefix }: { table: string; prefix: string }): Promise<StoredItem[]> {
    const { rows } = await this.#reads
      .query<{ key: string; value: string | null; seed: string | null }>(
        `SELECT key, (array_agg(doc ORDER BY space = $2))[1] AS value, max(doc) FILTER (WHERE space = $2) AS seed
         FROM ${quoted(table)} WHERE space IN ($1, $2) AND expires > now() AND starts_with(key, $3)
         GROUP BY key HAVING count(doc) > 0 ORDER BY key LIMIT ${MAX_ITEMS_READ}`,
        [USERS_SPACE, SEED_SPACE, prefix],
      )
      .catch(asRefusal);
    return rows.map(({ key, value, seed }) => ({ key, value: value ?? undefined, seed: seed ?? undefined }));
  }

  async apply(command: StoreCommand): Promise<void> {
    const run = async (text: string, ...values: string[]): Promise<void> => {
      await this.#commands.query(text, values);
    };
    switch (command.action) {
      case 'grant':
        return run(`GRANT ALL ON ${this.#tablesOf(command.service).map(quoted).join()} TO ${quoted(command.service)}`);
      case 'revoke':
        return run(
          `REVOKE ALL ON ${this.#tablesOf(command.service).map(quoted).join()} FROM ${quoted(command.service)}`,
        );
      case 'renew_credential':
        return run(`ALTER ROLE ${quoted(command.service)} VALID UNTIL 'infinity'`);
      case 'expire_credential':
        await run(`ALTER ROLE ${quoted(command.service)} VALID UNTIL '2000-01-01'`);
        return run('SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = $1', command.service);
      case 'set':
        return this.#set(command.setting, command.value);
      case 'open_session':
        return this.#open(command.session);
      case 'terminate_session':
        return this.#sessions.terminate(command.session);
      case 'create_index':
        return this.#alter(command.table, createIndex(command.table, command.index));
      case 'drop_index':
        return this.#alter(command.table, `DROP INDEX IF EXISTS ${quoted(indexName(command.table, command.index))}`);
      case 'restore_rows':
        return run(
          `DELETE FROM ${quoted(command.table)} WHERE space = $1 AND starts_with(key, $3)
           AND key IN (SELECT key FROM ${quoted(command.table)} WHERE space = $2)`,
          USERS_SPACE,
          SEED_SPACE,
          command.prefix,
        ).catch(asRefusal);
      case 'fill':
        return this.#fill(command.share);
      default:
        return this.#fill(0);
    }
  }

  async inspect(): Promise<StoreStatus> {
    const { application } = this.#deps;
    const rowsOf = async <Row extends object>(text: string, ...values: unknown[]): Promise<Row[]> =>
      (await this.#reads.query<Row>(text, values)).rows;
    const files = await rowsOf<{ name: string; setting: string }>(
      "SELECT name, setting FROM pg_file_settings WHERE sourcefile LIKE '%.auto.conf'",
    );
    const services = rolesOf(application, 'db');
    const roles = await rowsOf<StoreStatus['roles'][number]>(
      `SELECT service, coalesce(has_table_privilege(service, owned, 'SELECT'), true) AS granted,
         CASE WHEN rolvaliduntil < now() THEN 'expired' ELSE 'valid' END AS credential
       FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (service, owned, place)
       JOIN pg_roles ON rolname = service ORDER BY place`,
      services,
      services.map((service) => this.#tablesOf(service).map(quoted)[0]),
    );
    const present = (await rowsOf<{ relname: string }>("SELECT relname FROM pg_class WHERE relkind = 'i'")).map(
      ({ relname }) => relname,
    );
    const waits = await this.#lockWaits();
    const usedMb = round((await this.#spoolBytes()) / MI, 1);
    return {
      settings: Object.fromEntries(
        Object.entries(PARAMETERS).map(([setting, parameter]) => [
          setting,
          JSON.parse(files.find(({ name }) => name === parameter)?.setting ?? 'null'),
        ]),
      ),
      space: { usedMb, temporaryMb: usedMb, limitMb: SPOOL.sizeMi },
      roles,
      sessions: this.#sessions.list((backend) => waits.filter(({ blockers }) => blockers.includes(backend)).length),
      tables: application.tables.map(({ name, owner, indexes = [] }) => ({
        name,
        owner,
        rows: this.#rowCounts.get(name) ?? 0,
        indexes: indexes.filter((index) => present.includes(indexName(name, index))),
        sequentialScansOn: indexes.filter((index) => !present.includes(indexName(name, index))),
      })),
    };
  }

  async maintain(): Promise<[Gauge, number][]> {
    const { application, metrics } = this.#deps;
    const waits = await this.#lockWaits();
    for (const { statement, zone } of waits) {
      if (!this.#waiting.has(statement) && isZone(zone)) metrics.of('db')[zone].add(COLUMN.lock_waits);
    }
    this.#waiting = new Set(waits.map(({ statement }) => statement));
    const table = application.tables[(this.#rounds++ / ROUNDS_PER_SWEEP) % application.tables.length];
    // A table that is locked keeps its expired rows, which no statement sees, until its next turn.
    if (table) await this.#sweep(table.name).catch(() => undefined);
    return [['disk_utilization', (await this.#spoolBytes()) / (SPOOL.sizeMi * MI)], this.#sessions.gauge()];
  }

  #tablesOf(service: string): string[] {
    return this.#deps.application.tables.filter((table) => usersOf(table).includes(service)).map(({ name }) => name);
  }

  async #set(setting: string, value: StoreSetting): Promise<void> {
    await this.#commands.query(`ALTER SYSTEM SET ${PARAMETERS[setting]} = ${pg.escapeLiteral(String(value))}`);
    await this.#commands.query('SELECT pg_reload_conf()');
  }

  /** A transaction that a service has leaked would hold up a change of the table for good, so it is ended first. */
  async #alter(table: string, statement: string): Promise<void> {
    await this.#commands.query(
      `SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
       WHERE relation = $1::regclass AND usename <> 'postgres' AND xact_start < now() - interval '2 s'`,
      [quoted(table)],
    );
    await this.#commands.query(statement).catch(asRefusal);
  }

  /** A session holds one table for good, or takes all of them again and again for its share of the time. */
  async #open(session: ForeignSession): Promise<void> {
    const connection = await this.#foreign.connect();
    const pid = (await connection.query<{ pid: number }>('SELECT pg_backend_pid() AS pid')).rows[0]?.pid ?? 0;
    const tables = this.#deps.application.tables.map(({ name }) => quoted(name)).join();
    const holdSeconds = (STATEMENT_MS.least + STATEMENT_MS.spread / 2) / (1 - (session.load ?? 0)) / 1000;
    let open = true;
    const work = async (): Promise<unknown> => {
      if (session.locksTable) return connection.query(`BEGIN; LOCK TABLE ${quoted(session.locksTable)}`);
      if (session.load === undefined) return undefined;
      // It may be chosen to break a deadlock, and then starts again.
      const round = `LOCK TABLE ${tables}; SELECT pg_sleep(${holdSeconds})`;
      while (open) await connection.query(round).catch(() => this.#deps.clock.sleep(10));
      return undefined;
    };
    work().catch(() => undefined);
    this.#sessions.add(session, pid, async () => {
      open = false;
      await this.#commands.query('SELECT pg_terminate_backend($1)', [pid]);
      connection.release(true);
    });
  }

  async #fill(share: number): Promise<void> {
    const kibibytes = Math.round(share * SPOOL.sizeMi * 1024);
    const rows = `SELECT repeat('x', 1023) FROM generate_series(1, ${kibibytes})`;
    await this.#commands.query(`COPY (${rows}) TO '${SPOOL.folder}/temporary'`).catch((error: unknown) => {
      if (share < 1) throw error;
    });
  }

  async #spoolBytes(): Promise<number> {
    const { rows } = await this.#reads.query<{ size: string | null }>('SELECT (pg_stat_file($1, true)).size', [
      `${SPOOL.folder}/temporary`,
    ]);
    return Number(rows[0]?.size);
  }

  async #lockWaits(): Promise<{ statement: string; zone: string; blockers: number[] }[]> {
    const { rows } = await this.#reads.query<{ statement: string; zone: string; blockers: number[] }>(
      `SELECT concat(pid, query_start) AS statement, application_name AS zone, pg_blocking_pids(pid) AS blockers
       FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND application_name LIKE 'zone-%'`,
    );
    return rows;
  }

  /** Deletes a table's expired rows, and counts the rest. */
  async #sweep(name: string): Promise<void> {
    const table = quoted(name);
    const { rows } = await this.#reads.query<{ count: string }>(
      `WITH swept AS (DELETE FROM ${table} WHERE ctid IN (SELECT ctid FROM ${table} WHERE expires < now() FOR UPDATE SKIP LOCKED))
       SELECT count(DISTINCT key) FROM ${table} WHERE space IN ('users', $1) AND doc IS NOT NULL AND expires > now()`,
      [SEED_SPACE],
    );
    this.#rowCounts.set(name, Number(rows[0]?.count));
  }
}
