import pg from 'pg';
import { type Application, type Table, usersOf } from '../../../application.ts';
import { rolesOf, SEQUENTIAL_SCAN_MS } from '../../../stores/rules.ts';
import { SPOOL } from '../protocol.ts';
import { indexName, quoted, SEED_SPACE } from '../stores/sql.ts';

const ARCHIVE_ROWS = 7;
const TABLE_QUOTA_BYTES = 128 * 2 ** 20;

/**
 * The tables are samples, so two things stand in for their size. A few archive rows are as slow to read as the cold
 * pages of a large table, and only a sequential scan reads them. And every write needs room on the spool volume, as
 * it would need room on a disk.
 */
const FUNCTIONS = `
  CREATE FUNCTION field(doc text, name text) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE COST 1000 AS $$
  BEGIN
    IF doc <> 'archive' THEN RETURN doc::jsonb -> name; END IF;
    PERFORM pg_sleep(${SEQUENTIAL_SCAN_MS / ARCHIVE_ROWS / 1000});
    RETURN NULL;
  END $$;

  CREATE FUNCTION bump(doc text, name text, amount bigint) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT (coalesce(doc, '{}')::jsonb || jsonb_build_object(name, coalesce((doc::jsonb ->> name)::bigint, 0) + amount))::text
  $$;

  CREATE FUNCTION spool() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
  DECLARE file text := '${SPOOL.folder}/write-' || pg_backend_pid() % 64;
  BEGIN
    IF pg_table_size(TG_RELID) > ${TABLE_QUOTA_BYTES} THEN RAISE 'the table is over its quota'; END IF;
    EXECUTE format('COPY (SELECT 1) TO %L', file);
    EXECUTE format('COPY (SELECT 1 WHERE false) TO %L', file);
    RETURN NULL;
  END $$;`;

export function createIndex(table: string, index: string): string {
  return `CREATE INDEX IF NOT EXISTS ${quoted(indexName(table, index))} ON ${quoted(table)} (field(doc, ${pg.escapeLiteral(index)}))`;
}

function tableSchema(spec: Table): string[] {
  const { name, indexes = [], rows = {} } = spec;
  const docs = [
    ...Object.entries(rows).map(([key, row]) => [key, SEED_SPACE, JSON.stringify(row)]),
    ...Array.from({ length: indexes.length > 0 ? ARCHIVE_ROWS : 0 }, (_, key) => [String(key), 'archive', 'archive']),
  ].map((values) => `(${values.map((value) => pg.escapeLiteral(value)).join()}, 'infinity')`);
  const table = quoted(name);
  return [
    `CREATE TABLE ${table} (key text COLLATE "C", space text, doc text, expires timestamptz NOT NULL, PRIMARY KEY (key, space))`,
    ...(docs.length > 0 ? [`INSERT INTO ${table} VALUES ${docs.join()}`] : []),
    ...indexes.map((index) => createIndex(name, index)),
    `CREATE TRIGGER spool BEFORE INSERT ON ${table} FOR EACH STATEMENT EXECUTE FUNCTION spool()`,
    `GRANT ALL ON ${table} TO ${usersOf(spec).map(quoted).join()}`,
  ];
}

/** One script, and so one transaction. */
export function schemaOf(application: Application, password: string): string {
  const roles = rolesOf(application, 'db').map(
    (role) => `CREATE ROLE ${quoted(role)} LOGIN PASSWORD ${pg.escapeLiteral(password)}`,
  );
  return [FUNCTIONS, ...roles, ...application.tables.flatMap(tableSchema)].join(';\n');
}
