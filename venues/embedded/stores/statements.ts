import type { Table } from '../../application.ts';
import type { OperationKind } from '../../runtime/protocol.ts';
import type { Refusal } from '../../stores/refusal.ts';
import { MAX_ROWS } from '../../stores/rules.ts';
import type { Rows } from './rows.ts';
import type { Statement } from './server.ts';

export const WRITES: ReadonlySet<OperationKind> = new Set([
  'db.put',
  'db.insert',
  'db.delete',
  'db.increment',
  'db.lock',
]);

/** Runs a statement on a table, once the database's checks and locks have let it through. */
export function applyStatement(statement: Statement, table: Table, rows: Rows): string | Refusal {
  const { kind, key, body } = statement.operation;
  switch (kind) {
    case 'db.getMany':
      return readMany(statement, rows, JSON.parse(body));
    case 'db.query':
      if (!table.indexes?.includes(key)) return { message: `column "${key}" of ${table.name} cannot be queried` };
      return `[${rows.find(key, body).slice(0, MAX_ROWS).join()}]`;
    case 'db.put':
    case 'db.delete':
      write(statement, table, rows, kind === 'db.put' ? body : undefined);
      return 'null';
    case 'db.insert':
      if (read(statement, rows, key) !== undefined) return 'false';
      write(statement, table, rows, body);
      return 'true';
    case 'db.increment': {
      const { field, by } = Object(JSON.parse(body)) as { field: string; by: unknown };
      const row = Object(JSON.parse(read(statement, rows, key) ?? '{}')) as Record<string, unknown>;
      const value = Number(row[field] ?? 0) + Number(by);
      if (!Number.isInteger(value)) return { message: `invalid input syntax for type integer: "${value}"` };
      write(statement, table, rows, JSON.stringify({ ...row, [field]: value }));
      return String(value);
    }
    default:
      return read(statement, rows, key) ?? 'null';
  }
}

function read({ operation, transaction }: Statement, rows: Rows, key: string): string | undefined {
  return transaction ? transaction.get(operation.name, rows, key) : rows.get(key);
}

function readMany(statement: Statement, rows: Rows, keys: unknown): string | Refusal {
  if (!Array.isArray(keys) || keys.length > MAX_ROWS) return { message: `getMany takes up to ${MAX_ROWS} keys` };
  return `[${keys.map((key) => read(statement, rows, String(key)) ?? 'null').join()}]`;
}

function write(
  { operation: { key }, transaction }: Statement,
  table: Table,
  rows: Rows,
  json: string | undefined,
): void {
  if (transaction) transaction.put(table.name, rows, key, json, table.retainMs);
  else rows.put(key, json, table.retainMs);
}
