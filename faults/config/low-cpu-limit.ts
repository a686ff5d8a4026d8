import { config } from '../config.ts';

export const lowCpuLimit = config({
  name: 'low-cpu-limit',
  summary: 'The CPU limit is far too low, so requests queue behind a throttled container.',
  zones: 'one',
  settings: () => [{ key: 'resources.cpuMillis', value: 5 }],
});
