import type { FaultSites } from '../../fault-sites.ts';
import { CODE_SITES } from './code.ts';
import { CONFIG_SITES } from './config.ts';

export const FAULT_SITES: FaultSites = {
  code: CODE_SITES,
  config: CONFIG_SITES,
  idleTopics: ['order.backfill'],
  clockSensitive: ['sso'],
  polls: [
    { service: 'realtime', route: 'delays', input: { trainIds: ['CO8'] } },
    { service: 'acquirer', route: 'status', input: { terminal: 'machine-1' } },
  ],
  sitesPerMechanism: 5,
};
