import { chaos, wrongStoreSetting } from '../chaos.ts';

export const cacheOutOfMemory = chaos({
  name: 'cache-out-of-memory',
  summary: "The cache's limit is below what it holds, so it takes no writes.",
  category: 'memory',
  sites: () => [wrongStoreSetting('cache', 'maxmemory_mb', 32)],
});
