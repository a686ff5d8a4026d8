import type { App } from '../apps/app.ts';
import type { FaultSites } from '../apps/fault-sites.ts';
import { folderOf } from '../apps/folder.ts';
import { BUILT_IN_APPS } from '../apps/index.ts';
import { Random } from '../common/random.ts';

/** The sites that an application lists. The linter keeps every other file from reading them. */
export function listedSites(app: App): FaultSites {
  // oxlint-disable-next-line no-restricted-properties
  return folderOf(app)?.source.sites ?? BUILT_IN_APPS.get(app.name)?.faultSites ?? {};
}

/** Keeps at most `sitesPerMechanism` of a mechanism's sites, in their order. The choice depends on no run's seed. */
export function sampleSites<T>(app: App, mechanism: string, sites: readonly T[]): T[] {
  const shuffled = Random.stream(0, `${app.name} ${mechanism}`).shuffled(sites);
  const chosen = new Set(shuffled.slice(0, listedSites(app).sitesPerMechanism));
  return sites.filter((site) => chosen.has(site));
}
