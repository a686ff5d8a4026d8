import type { FaultSites } from '../../fault-sites.ts';
import { CODE_SITES } from './code.ts';
import { CONFIG_SITES } from './config.ts';

export const FAULT_SITES: FaultSites = {
  code: CODE_SITES,
  config: CONFIG_SITES,
  // With its tariffs in memory, a transaction needs no second connection.
  hidingChanges: { shipping: { 'db.poolSize': ['tariff-memory'] } },
  idleTopics: ['account.imported'],
  clockSensitive: ['auth'],
};
