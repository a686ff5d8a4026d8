import type { App } from '../apps/app.ts';
import { Random } from '../common/random.ts';

/** As many of a mechanism's possible sites as the application takes, in their order. It depends on no run's seed. */
export function spread<T>(app: App, mechanism: string, sites: readonly T[]): T[] {
  const chosen = new Set(Random.stream(0, `${app.name} ${mechanism}`).shuffled(sites).slice(0, app.sitesPerMechanism));
  return sites.filter((site) => chosen.has(site));
}
