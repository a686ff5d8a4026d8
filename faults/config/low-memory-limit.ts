import { config } from '../config.ts';

export const lowMemoryLimit = config({
  name: 'low-memory-limit',
  summary: 'The memory limit is below what the runtime needs, so containers are killed as they start.',
  zones: 'one',
  settings: () => [{ key: 'resources.memoryMi', value: 64 }],
});
