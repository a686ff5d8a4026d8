import type { App } from '../../apps/app.ts';
import { knownGoodReleases } from '../../changes/pipeline.ts';
import type { Clock } from '../../common/clock.ts';
import { WallClock } from '../../common/wall-clock.ts';
import { embeddedVenue } from '../../venues/embedded/venue.ts';
import type { EngineFor } from '../../venues/runtime/engine.ts';
import type { Venue } from '../../venues/venue.ts';
import type { RunConfig } from './config.ts';
import { EventClock } from './event-clock.ts';

/** A venue with the clock that it goes by. */
export interface OpenVenue {
  venue: Venue;
  clock: Clock & { run<T>(main: () => Promise<T>): Promise<T> };
  /** Where the wall clock has got to, if the run keeps to it. */
  wallNow: (() => number) | undefined;
  /** Where the application runs, if that is outside this process. */
  place?: string;
}

export async function openVenue(config: RunConfig, app: App, engineFor: EngineFor): Promise<OpenVenue> {
  const { cluster, seed, allowNodeFaults = false } = config;
  const setup = { application: app, releases: knownGoodReleases(app), seed };
  if (!cluster) {
    const clock = new EventClock({ paced: config.clock === 'real' });
    return {
      clock,
      venue: embeddedVenue({ ...setup, clock }, engineFor),
      wallNow: clock.paced ? () => clock.wallNow() : undefined,
    };
  }
  const { kubernetesVenue } = await import('../../venues/kubernetes/venue.ts');
  const clock = new WallClock((error) => {
    throw error;
  });
  const venue = kubernetesVenue({ ...setup, clock }, { ...cluster, allowNodeFaults });
  return {
    clock,
    venue,
    wallNow: () => clock.now(),
    place: `namespace ${venue.namespace} of context ${cluster.context}`,
  };
}
