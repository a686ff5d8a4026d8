import { unique } from '../../common/collections.ts';
import { suggest } from '../../common/suggest.ts';
import type { Application, Store } from '../application.ts';
import { type DataRange, type StoreCommand, StoreCommandError, type StoreSetting } from '../venue.ts';

/** The stores' settings and limits, which are the same in every venue. */

export const STORE_DEFAULTS = {
  db: { statement_timeout_ms: 1200, default_transaction_read_only: false },
  cache: { maxmemory_mb: 128, maxmemory_policy: 'noeviction' },
  queue: { max_length: 10_000, max_message_bytes: 65_536 },
} satisfies Record<Store, Record<string, StoreSetting>>;

/** The stored data is a sample. These are the costs of the production-sized data that it stands for. */
export const STATEMENT_MS = { least: 6, spread: 4 };
export const SEQUENTIAL_SCAN_MS = 700;
export const CACHE_BASE_MB = 48;

export const MAX_ROWS = 500;
/** How many rows or entries one read gives at most, and how many dead letters a consumer keeps. */
export const MAX_ITEMS_READ = 1000;
export const MAX_TTL_MS = 3_600_000;
const MAX_SETTING = 1_000_000_000;
const EVICTION_POLICIES = ['noeviction', 'allkeys-lru'];

/** The services that log in to a store. */
export function rolesOf(application: Application, store: Store): string[] {
  return application.services.filter(({ stores }) => stores.includes(store)).map(({ name }) => name);
}

/**
 * Throws a `StoreCommandError` if the command names something that the store lacks. The store itself checks sessions.
 */
export function checkCommand(application: Application, store: Store, command: StoreCommand): void {
  const only = 'topic' in command ? 'queue' : 'table' in command ? 'db' : command.action === 'evict' ? 'cache' : store;
  if (store !== only) refuse(`${store} cannot ${command.action}`);
  if ('index' in command) {
    const { table, index } = command;
    const indexes = application.tables.find(({ name }) => name === table)?.indexes;
    if (!indexes?.includes(index)) refuse(`no query looks up ${table} by ${index}`);
  }
  checkNames(application, store, command);
  if (command.action !== 'set') return;
  const { setting, value } = command;
  const defaults: Record<string, StoreSetting> = STORE_DEFAULTS[store];
  const type = typeof defaults[setting];
  oneOf(store, 'setting', setting, Object.keys(defaults));
  if (type === 'number' && !(Number.isInteger(value) && Number(value) >= 1 && Number(value) <= MAX_SETTING)) {
    refuse(`${setting} must be a whole number from 1 to ${MAX_SETTING}`);
  }
  if (typeof value !== type) refuse(`${setting} must be a ${type}`);
  if (setting === 'maxmemory_policy' && !EVICTION_POLICIES.includes(String(value))) {
    refuse(`${setting} must be ${EVICTION_POLICIES.join(' or ')}`);
  }
}

/** Throws a `StoreCommandError` if the range names something that its store lacks. */
export function checkRange(application: Application, range: DataRange): void {
  checkNames(application, range.store, range);
}

function checkNames(application: Application, store: Store, named: StoreCommand | DataRange): void {
  const { tables, subscriptions } = application;
  if ('table' in named)
    oneOf(
      store,
      'table',
      named.table,
      tables.map(({ name }) => name),
    );
  if ('topic' in named) oneOf(store, 'topic', named.topic, unique(subscriptions.map(({ topic }) => topic)));
  if (!('service' in named)) return;
  if (!('topic' in named)) return oneOf(store, 'role', named.service, rolesOf(application, store));
  const consumers = subscriptions.flatMap(({ topic, service }) => (topic === named.topic ? service : []));
  oneOf(named.topic, 'consumer', named.service, consumers);
}

function oneOf(holder: string, what: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) refuse(`${holder} has no ${what} ${name}; ${suggest(name, known)}`);
}

function refuse(why: string): never {
  throw new StoreCommandError(why);
}
