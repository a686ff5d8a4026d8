import type { FaultSites } from '../../fault-sites.ts';
import { CODE_SITES } from './code.ts';
import { CONFIG_SITES } from './config.ts';

export const FAULT_SITES: FaultSites = {
  code: CODE_SITES,
  config: CONFIG_SITES,
  idleTopics: ['video.reindexed'],
  clockSensitive: ['identity'],
  polls: [{ service: 'license', route: 'issue', input: { videoId: 'film-01', height: 720 }, numbered: 'videoId' }],
  sitesPerMechanism: 5,
};
