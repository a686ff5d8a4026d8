import type { Features } from '../../venues/capabilities.ts';
import { refused } from '../policy.ts';

/** For each feature that a tool can need, what the agent is told by a venue without it. */
const REFUSALS = {
  source: 'there is no source: this application comes as images. get_config and list_changes show its settings',
  stores: "there are no stores to administer: this application's databases are workloads like the others",
  balancer: "there is no load balancer to inspect: this application's proxies are workloads like the others",
  traces: 'there are no traces of this application',
  failedJourneys: "no examples are kept of this application's journeys",
  shift: 'there are no zones to shift between in this application',
} satisfies Partial<Record<keyof Features, string>>;

export type Need = keyof typeof REFUSALS;

export function requireFeature(features: Features, need: Need): void {
  if (!features[need]) throw refused(REFUSALS[need]);
}
