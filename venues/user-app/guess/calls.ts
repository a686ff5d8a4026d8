import { groupBy, obtain, unique } from '../../../common/collections.ts';
import { nameOf } from '../../kubernetes/api/objects.ts';
import type { Inventory } from '../inventory.ts';
import { type Address, addressesIn, hasPort, isHeadless, type ServiceFinder } from './addresses.ts';
import type { Found, WeakGuess } from './found.ts';
import { type Source, sourcesOf } from './sources.ts';
import { storeOf } from './stores.ts';

/** Who calls whom, from the addresses that each workload is given. */

/** A text with the addresses of this many of its own readers lists the services, whoever calls them. */
const MIN_READERS_LISTED = 3;

export interface Call extends Address {
  from: Found;
  to: Found;
}

export interface Calls {
  calls: Call[];
  weak: WeakGuess[];
}

interface Reading extends Source {
  reader: Found;
}

export function guessCalls(
  inventory: Inventory,
  namespace: string,
  workloads: readonly Found[],
  find: ServiceFinder,
): Calls {
  const found: Calls = { calls: [], weak: [] };
  const doubt = (reader: Found, reason: string): void => {
    found.weak.push({ field: 'calls', workloads: [reader], reason });
  };
  const readings = workloads.flatMap((reader): Reading[] => {
    const { read, unread } = sourcesOf(inventory, reader.controller, namespace);
    for (const place of unread) doubt(reader, `more addresses may be in ${place}`);
    return read.map((source) => ({ ...source, reader }));
  });
  const byWhole = groupBy(readings, ({ whole }) => whole);
  const behind = new Map<Address['service'], Found[]>();
  for (const each of workloads) for (const service of each.services) obtain(behind, service, () => []).push(each);

  // A chart may give each workload its own copy of one file, so readers are grouped by the text.
  for (const [text, alike] of groupBy(readings, (reading) => reading.text)) {
    const addresses = addressesIn(text, find);
    const named = new Set(addresses.map(({ service }) => service));
    const listed = alike.filter(({ whole, reader }) => whole && reader.services.some((each) => named.has(each)));
    const isList = distinctReaders(listed) >= MIN_READERS_LISTED;
    for (const { reader, whole } of alike) {
      if (isList && whole) {
        doubt(reader, 'a file or a ConfigMap that lists the services for all of them says nothing of who calls whom');
        continue;
      }
      const isShared = whole !== undefined && distinctReaders(byWhole.get(whole) ?? []) > 1;
      // A database is often given the application's ConfigMap for the sake of its password.
      if (isShared && storeOf(reader)) continue;
      for (const address of addresses.filter(({ service }) => !reader.services.includes(service))) {
        const callees = behind.get(address.service) ?? [];
        found.calls.push(...callees.map((to) => ({ ...address, from: reader, to })));
        if (callees.length === 0) continue;
        if (isShared) doubt(reader, `several workloads read ${whole}, and each may use only some of its addresses`);
        if (!isReachable(address))
          doubt(reader, `an address has a port that Service ${nameOf(address.service)} does not have`);
      }
    }
  }
  return found;
}

/** The versions of one service, which stand behind one Service, count once. */
function distinctReaders(readings: readonly Reading[]): number {
  return unique(readings.map(({ reader }) => reader.services[0] ?? reader)).length;
}

function isReachable({ service, port }: Address): boolean {
  return port === undefined || isHeadless(service) || hasPort(service, port);
}
