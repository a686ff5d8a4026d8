import type { App } from '../apps/app.ts';
import { isCode } from '../changes/layout.ts';
import type { Change } from '../changes/library.ts';
import type { Clock } from '../common/clock.ts';
import { SECOND } from '../common/duration.ts';
import { InputError } from '../common/errors.ts';
import { suggest } from '../common/suggest.ts';
import type { DataScope } from '../venues/runtime/hop.ts';
import { type DataRange, type StoreCommand, StoreCommandError, type Venue } from '../venues/venue.ts';

const RETRY_MS = 5 * SECOND;

/** Where a defect leaves cache entries, rows or dead letters that outlast it. */
export type Residue = DataRange;

/** Reads the trailer `Residue` of a twin of `service`. `path` is the twin's file, for error messages. */
export function parseResidue(app: App, service: string, text: string, path: string): Residue {
  const [, kind, name = ''] = /^(cache|rows|dead-letters) (\S+)$/.exec(text) ?? [];
  const among = (known: readonly string[], what: string): string => {
    if (known.includes(name)) return name;
    throw new InputError(`${path}: ${service} has no ${what} "${name}"; ${suggest(name, known)}`);
  };
  if (kind === 'cache') return { store: 'cache', service, prefix: name };
  if (kind === 'rows') {
    const owned = app.tables.flatMap((table) => (table.owner === service ? table.name : []));
    return { store: 'db', table: among(owned, 'table'), prefix: '' };
  }
  if (!kind) throw new InputError(`${path}: write "Residue:" with cache PREFIX, rows TABLE or dead-letters TOPIC`);
  const topics = app.subscriptions.flatMap((each) => (each.service === service ? each.topic : []));
  return { store: 'queue', topic: among(topics, 'subscription to'), service };
}

/** The part of the users' data that a probe must meet to see the residue. Dead letters are in no journey's way. */
export function scopeOf(residue: Residue): DataScope | undefined {
  if (residue.store === 'queue') return undefined;
  return residue.store === 'db' ? { table: residue.table } : { cachePrefix: residue.prefix };
}

/** Whether the change adds a line that writes to the residue's table or cache. No change can write over dead letters. */
export function couldOverwrite({ before, after }: Change, residue: Residue): boolean {
  if (residue.store === 'queue') return false;
  const calls =
    residue.store === 'db'
      ? ['put', 'insert', 'increment', 'delete'].map((method) => `.${method}('${residue.table}'`)
      : ['set', 'increment', 'delete'].map((method) => `.cache.${method}(`);
  const writes = (line: string): boolean => calls.some((call) => line.includes(call));
  return Object.entries(after).some(
    ([path, text]) => isCode(path) && text.split('\n').some((line) => writes(line) && !before[path]?.includes(line)),
  );
}

/** The arguments of the call of `admin_store` that deals with the residue. */
export function removalOf(residue: Residue): Record<string, string> {
  const fields = { store: residue.store, ...commandFor(residue) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
}

/** Deals with the residue. Another fault may hold a table's lock, so it tries until the store lets it through. */
export async function removeResidue({ venue, clock }: { venue: Venue; clock: Clock }, residue: Residue): Promise<void> {
  for (; ; await clock.sleep(RETRY_MS)) {
    try {
      return await venue.stores.apply(residue.store, commandFor(residue));
    } catch (error) {
      if (!(error instanceof StoreCommandError) || residue.store !== 'db') throw error;
    }
  }
}

function commandFor(residue: Residue): StoreCommand & { action: 'evict' | 'restore_rows' | 'redrive' } {
  if (residue.store === 'db') return { action: 'restore_rows', table: residue.table, prefix: residue.prefix };
  if (residue.store === 'cache') return { action: 'evict', service: residue.service, prefix: residue.prefix };
  return { action: 'redrive', topic: residue.topic, service: residue.service };
}
