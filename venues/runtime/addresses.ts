import type { Conditions } from './conditions.ts';
import type { Address } from './settings.ts';

/** Why a pod cannot look up a host, in Node's words. Only the application's own names are `known`, so no call leaves it. */
export function lookupError({ host }: Address, known: boolean, pod: Readonly<Conditions>): string | undefined {
  if (pod.dnsBroken) return `getaddrinfo EAI_AGAIN ${host}`;
  return known ? undefined : `getaddrinfo ENOTFOUND ${host}`;
}

export function portError({ host, port }: Address, listeningPort: number): string | undefined {
  return port === listeningPort ? undefined : `connect ECONNREFUSED ${host}:${port}`;
}
