import type { Clock } from '../../../../common/clock.ts';
import type { ModelStores } from '../../../embedded/stores/model-stores.ts';
import type { Operation } from '../../../runtime/protocol.ts';
import type { StoreAccess } from '../../../runtime/store-access.ts';
import { storeOf } from '../../../runtime/store-client.ts';
import type { CacheAdmin } from '../admin/cache.ts';
import type { DatabaseAdmin } from '../admin/database.ts';

/** A real store that has a fault of its own must not slow the probe of a service. */
const PATIENCE_MS = 15;
const COPY_LASTS_MS = 1000;

/**
 * A service's access to the stores' stand-ins. Where a probe is to see the users' data, each operation first copies
 * what it names from the real store.
 */
export function seeingUsersData(
  clock: Clock,
  model: ModelStores,
  real: { db: DatabaseAdmin; cache: CacheAdmin },
  service: string,
): StoreAccess {
  const copy = async (operation: Operation): Promise<void> => {
    const { name, key } = operation;
    model.usersData.expire();
    if (storeOf(operation) === 'cache') {
      model.usersData.cacheOf(service).put(key, await real.cache.usersEntry(service, key), COPY_LASTS_MS);
    }
    const table = storeOf(operation) === 'db' ? model.usersData.table(name) : undefined;
    if (table)
      for (const row of await real.db.usersRows(operation)) table.put(row.key, row.doc ?? undefined, COPY_LASTS_MS);
  };
  const afterCopying =
    (execute: StoreAccess['execute']): StoreAccess['execute'] =>
    (hop, operation, caller) => {
      if (hop.flow.probe?.usersDataFor !== service) return execute(hop, operation, caller);
      clock.spawn(async () => {
        await Promise.race([copy(operation).catch(() => undefined), clock.sleep(PATIENCE_MS)]);
        execute(hop, operation, caller);
      });
    };
  const access = model.accessFor(service);
  return {
    execute: afterCopying(access.execute),
    session(hop) {
      const session = access.session(hop);
      return { ...session, execute: afterCopying(session.execute) };
    },
  };
}
