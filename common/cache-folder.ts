import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const PAIRED_RUNS = 'paired-runs';

export function defaultPairedCache(): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'marathon', PAIRED_RUNS);
}

/** The folder in which paired runs are kept from one run to the next. There is none with `MARATHON_CACHE=off`. */
export function pairedCache(): string | undefined {
  const { MARATHON_CACHE } = process.env;
  if (!MARATHON_CACHE) return defaultPairedCache();
  return MARATHON_CACHE.toLowerCase() === 'off' ? undefined : resolve(MARATHON_CACHE, PAIRED_RUNS);
}
