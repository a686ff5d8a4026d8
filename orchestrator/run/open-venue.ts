import type { App } from '../../apps/app.ts';
import { eventsOf } from '../../bundles/evidence.ts';
import { releasesOf } from '../../changes/pipeline.ts';
import type { Clock } from '../../common/clock.ts';
import { WallClock } from '../../common/wall-clock.ts';
import { embeddedVenue } from '../../venues/embedded/venue.ts';
import type { Continuity } from '../../venues/kubernetes/options.ts';
import type { EngineFor } from '../../venues/runtime/engine.ts';
import type { Venue } from '../../venues/venue.ts';
import type { RunConfig } from './config.ts';
import { EventClock } from './event-clock.ts';
import type { CatchUp, Sequel } from './resumption.ts';

export interface Opening {
  config: RunConfig;
  app: App;
  /** For a run that is resumed, one of these two. */
  catchUp?: CatchUp | undefined;
  sequel?: Sequel | undefined;
  namespace?: Pick<Continuity, 'earlier' | 'claim'>;
}

/** A venue with the clock that it goes by. */
export interface OpenVenue {
  venue: Venue;
  clock: Clock & { run<T>(main: () => Promise<T>, fromMs?: number): Promise<T> };
  /** Where the wall clock has got to, if the run keeps to it. */
  wallNow: (() => number) | undefined;
  /** Where the application runs, if that is outside this process. */
  place?: string;
}

export async function openVenue(options: Opening, engineFor: EngineFor): Promise<OpenVenue> {
  const { config, app, catchUp, sequel, namespace } = options;
  const { cluster, seed, allowNodeFaults = false } = config;
  const setup = { application: app, releases: releasesOf(app), seed };
  if (!cluster) {
    const clock = new EventClock({ paced: config.clock === 'real', pacedFromMs: catchUp?.untilMs });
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
  const venue = kubernetesVenue(
    { ...setup, clock },
    { ...cluster, allowNodeFaults },
    {
      ...namespace,
      releases: sequel && releasesOf(app, sequel.landings),
      alertsFired: sequel && eventsOf(sequel.events, 'alert.fired').length,
    },
  );
  return {
    clock,
    venue,
    wallNow: () => clock.now(),
    place: `namespace ${venue.namespace} of context ${cluster.context}`,
  };
}
