import type pg from 'pg';
import { obtain } from '../../../../common/collections.ts';
import type { Store } from '../../../application.ts';
import type { RuntimeDeps } from '../../../runtime/deps.ts';
import { type Hop, isLive, type Receiver } from '../../../runtime/hop.ts';
import type { Operation } from '../../../runtime/protocol.ts';
import type { PlatformSettings } from '../../../runtime/settings.ts';
import type { StoreAccess } from '../../../runtime/store-access.ts';
import { storeOf } from '../../../runtime/store-client.ts';
import { countOperation, type Refusal } from '../../../stores/refusal.ts';
import type { Counter } from '../../../telemetry/metric-names.ts';
import { connectionError, variable } from '../environment.ts';
import { BorrowedConnection, postgresPool } from './postgres.ts';
import { publish, RedisLink, runCacheCommand } from './redis.ts';

const COUNTED: readonly (readonly [RegExp, Counter])[] = [
  [/^(password authentication failed|WRONGPASS)/, 'auth_failures'],
  [/^(permission denied|NOPERM)/, 'permission_denials'],
  [/statement timeout/, 'statement_timeouts'],
  [/read-only transaction|No space left|over its quota|OOM command|max_message_bytes|max_length/, 'rejected_writes'],
];

/** A service's connections to the real PostgreSQL and Redis, under its own login. `client` names it in the database. */
export function realStores(
  deps: RuntimeDeps,
  service: string,
  platform: PlatformSettings,
  client: string,
): StoreAccess {
  const { clock, application } = deps;
  const password = variable('CLIENT_PASSWORD');
  const portOf = (store: Store): number => platform.stores.get(store)?.port ?? 0;
  const links = new Map<Store, RedisLink>();
  const linkTo = (store: 'cache' | 'queue'): RedisLink =>
    obtain(links, store, () => new RedisLink({ store, port: portOf(store), username: service, password }));
  let pool: pg.Pool | undefined;
  const borrow = (): BorrowedConnection => {
    pool ??= postgresPool({
      user: service,
      password,
      port: portOf('db'),
      max: platform.poolSize,
      application_name: client,
    });
    return new BorrowedConnection(deps, pool);
  };

  const finish = (hop: Hop, store: Store, work: Promise<string>, caller: Receiver): void => {
    const startMs = clock.now();
    const refusalOf = (error: Error): Refusal => {
      const message = connectionError(error, store, portOf(store));
      return { message, counter: COUNTED.find(([words]) => words.test(message))?.[1] };
    };
    clock.spawn(async () => {
      const result = await work.catch(refusalOf);
      const reachedStore = typeof result === 'string' || !/^(connect|getaddrinfo) /.test(result.message);
      if (reachedStore) countOperation(deps, store, hop, clock.now() - startMs, result);
      if (typeof result === 'string') caller.receive(200, result);
      else caller.receive(500, result.message);
    });
  };
  const start = (store: Store, hop: Hop, operation: Operation): Promise<string> => {
    if (store === 'cache') return runCacheCommand(linkTo(store), service, hop, operation);
    if (store === 'queue') return publish(linkTo(store), application, hop, operation);
    const connection = borrow();
    return connection.run(hop, operation).finally(() => connection.release());
  };

  return {
    execute: (hop, operation, caller) =>
      finish(hop, storeOf(operation), start(storeOf(operation), hop, operation), caller),
    session() {
      const connection = borrow();
      return {
        execute: (hop, operation, caller) => finish(hop, 'db', connection.run(hop, operation), caller),
        close: () => connection.release(),
      };
    },
  };
}

/** The real stores or, for a probe of something else, their stand-ins. */
export function liveOrStandInStores(live: StoreAccess, standIn: StoreAccess): StoreAccess {
  return {
    execute: (hop, operation, caller) =>
      (isLive(hop.flow, storeOf(operation)) ? live : standIn).execute(hop, operation, caller),
    session: (hop) => (isLive(hop.flow, 'db') ? live : standIn).session(hop),
  };
}
