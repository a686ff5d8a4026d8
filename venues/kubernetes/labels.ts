import type { Zone } from '../application.ts';

/** The labels and annotations that mark the harness's objects. None reveals anything about a fault. */

export const OURS = { 'app.kubernetes.io/managed-by': 'marathon-sre' };
export const OURS_SELECTOR = 'app.kubernetes.io/managed-by=marathon-sre';
export const NAMESPACE_PREFIX = 'marathon-';
export const NAME_LABEL = 'app.kubernetes.io/name';
export const ZONE_LABEL = 'marathon-sre/zone';
export const NODE_ZONE_LABEL = 'topology.kubernetes.io/zone';
export const NODE_OS_LABEL = 'kubernetes.io/os';

export const ANNOTATION = {
  revision: 'marathon-sre/revision',
  rollout: 'marathon-sre/rollout',
  /** On a namespace: the process that runs it, when it was last heard from, and what it has changed elsewhere. */
  owner: 'marathon-sre/owner',
  heartbeat: 'marathon-sre/heartbeat',
  undo: 'marathon-sre/undo',
  userNamespace: 'marathon-sre/tenancy',
};

/** The cluster's own name for each of the application's zones. */
export type ZoneNames = Readonly<Record<Zone, string>>;

/** A service's pods avoid nodes that have this label. The label is unique to the run, so it moves no other pods. */
export function keepOffLabel(namespace: string, service: string): string {
  return `marathon-sre/${namespace}.${service}`;
}

export function namespaceOfKeepOff(label: string): string | undefined {
  return new RegExp(`^marathon-sre/(${NAMESPACE_PREFIX}\\w+)\\.`).exec(label)?.[1];
}
