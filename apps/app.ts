import type { Application } from '../venues/application.ts';
import { ALL_FEATURES, type Features, type VenueName } from '../venues/capabilities.ts';
import type { SettingValue } from '../venues/runtime/settings.ts';
import type { UserAppSpec } from '../venues/user-app/spec.ts';
import type { FaultSites } from './fault-sites.ts';

/** An application under test, with its repository and the material for harmless commits and noise. */
export interface App extends Application {
  /** The known-good repository, by path. */
  files: Readonly<Record<string, string>>;
  /** The folder of the repository that holds the services. By default, `NAME/services/`. */
  servicesFolder?: string;
  /** Listed rewrites that a commit may make in passing, in addition to those that are derived from its source. */
  rewrites?: readonly Rewrite[];
  /** For harmless commits: values of a setting that all work equally well, by service and key. */
  tunables: Readonly<Record<string, Readonly<Record<string, readonly SettingValue[]>>>>;
  /** What each service's traffic is like, for settings that are right or wrong only for that traffic. */
  load?: Readonly<Record<string, ServiceLoad>>;
  /** Requests that clients on the internet keep sending, and that the entry service rightly refuses. */
  strayRequests: readonly StrayRequest[];
  /** The venues that can run it. By default, all. */
  venues?: readonly VenueName[];
  /** What those venues offer for it. By default, everything. */
  features?: Features;
  /** It comes with a Prometheus, whose alerts the agent gets. */
  hasPrometheus?: boolean;
  /** It has few targets, and its faults often cannot overlap, so a schedule starts each as soon as it can. */
  fewTargets?: boolean;
  /** The app.yaml of a user's application. It is for opening the venue; other code asks `featuresOf`. */
  userApp?: UserAppSpec;
}

/** As `npm run bench:load` measures it. */
export interface ServiceLoad {
  /** One answer in ten is quicker. */
  quickAnswerMs: number;
  /** A quarter of the requests are at least this large. */
  largeRequestBytes: number;
  largestRequestBytes: number;
}

export function featuresOf(app: Pick<App, 'features'>): Features {
  return app.features ?? ALL_FEATURES;
}

/**
 * What the folder of a built-in application exports. The sites stand beside the `App` and not in it, because an `App`
 * is handed to the agent's tools and is copied into the pods of a cluster.
 */
export interface BuiltInApp {
  load(this: void): App;
  faultSites: FaultSites;
}

/** Two ways to write the same thing. A commit may replace the first with the second. */
export type Rewrite = readonly [file: string, original: string, equivalent: string];

export interface StrayRequest {
  name: string;
  route: string;
  input: object;
  /** The services that answer it with an error. */
  refusedBy: readonly string[];
}

export function serviceFolder(app: Pick<App, 'name' | 'servicesFolder'>, service: string): string {
  return `${servicesFolderOf(app)}${service}/`;
}

export function servicesFolderOf({ name, servicesFolder }: Pick<App, 'name' | 'servicesFolder'>): string {
  return servicesFolder ?? `${name}/services/`;
}
