import type { Address } from '../runtime/settings.ts';
import type { Conditions } from './container.ts';

/** Why a pod cannot connect to an address, in Node's words, or undefined if it can. */
export function connectError(
  address: Address,
  listeningPort: number | undefined,
  pod: Readonly<Conditions>,
): string | undefined {
  if (pod.dnsBroken) return `getaddrinfo EAI_AGAIN ${address.host}`;
  if (listeningPort === undefined) return `getaddrinfo ENOTFOUND ${address.host}`;
  return address.port === listeningPort ? undefined : `connect ECONNREFUSED ${address.host}:${address.port}`;
}
