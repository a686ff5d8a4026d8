import type { App } from '../../../apps/app.ts';
import { applyEdits, type Tree } from '../../../changes/edits.ts';
import { settingEdits } from '../../../changes/layout.ts';
import type { Change } from '../../../changes/library.ts';
import { releasesOf } from '../../../changes/pipeline.ts';
import type { Clock } from '../../../common/clock.ts';
import { embeddedVenue } from '../../../venues/embedded/venue.ts';
import type { Carrier } from '../../../venues/runtime/mesh.ts';
import { ownEngine } from '../../../venues/runtime/own-engine.ts';
import type { Venue } from '../../../venues/venue.ts';
import { EventClock } from '../../engine/event-clock.ts';

export interface BareVenueOptions {
  /** The repository that the services are built from. By default, the known-good one. */
  tree?: Tree | undefined;
  /** Leaves the users out, so that only probes send requests. */
  withoutUsers?: boolean;
  /** Is put around whatever carries a request to a service. */
  around?: (carry: Carrier, clock: Clock) => Carrier;
}

/** Starts the application on the embedded venue, with no pipeline, fault or agent, and stops it when `use` has ended. */
export function onBareVenue<T>(
  app: App,
  { tree = app.files, withoutUsers, around }: BareVenueOptions,
  use: (venue: Venue, clock: Clock) => Promise<T>,
): Promise<T> {
  const clock = new EventClock({ paced: false, pacedFromMs: 0 });
  const application = withoutUsers ? { ...app, journeysPerSecond: Number.MIN_VALUE } : app;
  const engine = ownEngine(app);
  const venue = embeddedVenue(
    { application, releases: releasesOf({ ...app, files: tree }), clock, seed: 1 },
    () => engine,
    around && ((carry) => around(carry, clock)),
  );
  return clock.run(() => venue.start().then(() => use(venue, clock))).finally(() => venue.stop());
}

/** The repository with a change in it, and the change's flags switched on. */
export function treeWith(app: App, { service, before, after, flags }: Change): Tree {
  const others = Object.entries(app.files).filter(([path]) => !(path in before));
  const tree = { ...Object.fromEntries(others), ...after };
  return applyEdits(
    tree,
    flags.flatMap((flag) => settingEdits(app, tree, service, flag, true)),
  ).tree;
}
