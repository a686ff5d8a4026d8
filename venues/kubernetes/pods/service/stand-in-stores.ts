import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Clock } from '../../../../common/clock.ts';
import type { Store } from '../../../application.ts';
import type { PlatformSettings } from '../../../runtime/settings.ts';
import type { StoreAccess } from '../../../runtime/store-access.ts';
import { storeOf } from '../../../runtime/store-client.ts';
import { connectionError, hostOf } from '../environment.ts';
import type { ControlApi } from '../protocol.ts';
import type { Caller } from '../rpc.ts';
import { toWire } from '../wire.ts';

/** Sends a probe's operations to the stores' stand-ins, provided that this pod can reach the real store. */
export function standInStores(
  clock: Clock,
  service: string,
  platform: PlatformSettings,
  control: Caller<ControlApi>,
): StoreAccess {
  const reached = new Set<Store>();
  const reach = async (store: Store, port: number): Promise<void> => {
    if (reached.has(store)) return;
    const socket = connect(port, hostOf(store));
    await once(socket, 'connect').finally(() => socket.destroy());
    reached.add(store);
  };
  const executing =
    (session: string | null): StoreAccess['execute'] =>
    (hop, operation, caller) => {
      const store = storeOf(operation);
      const port = platform.stores.get(store)?.port ?? 0;
      clock.spawn(() =>
        reach(store, port)
          .then(() => control('execute', service, toWire(hop), operation, session))
          .then(
            (answer) => caller.receive(...answer),
            (error: Error) => caller.receive(500, connectionError(error, store, port)),
          ),
      );
    };
  // A transaction that is left open goes with its journey's data.
  return { execute: executing(null), session: () => ({ execute: executing(randomUUID()), close: () => undefined }) };
}
