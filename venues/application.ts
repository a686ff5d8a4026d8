import type { Random } from '../common/random.ts';

export const ZONES = ['zone-a', 'zone-b'] as const;
export type Zone = (typeof ZONES)[number];

export const STORES = ['db', 'cache', 'queue'] as const;
export type Store = (typeof STORES)[number];

export function isZone(name: string): name is Zone {
  return ZONES.some((zone) => zone === name);
}

export function isStore(name: string): name is Store {
  return STORES.some((store) => store === name);
}

/** Whether a target is a service. */
export function isService(target: string): boolean {
  return !isStore(target) && !isZone(target);
}

export function otherZone(zone: Zone): Zone {
  return zone === 'zone-a' ? 'zone-b' : 'zone-a';
}

/** What a venue must know to run an application. Its source and config arrive separately, as releases. */
export interface Application {
  name: string;
  /** The service that users reach through the load balancer. */
  entry: string;
  services: readonly Service[];
  tables: readonly Table[];
  subscriptions: readonly Subscription[];
  /** For each service, the prefixes of the cache keys whose values are stored nowhere else. Nothing may evict those. */
  onlyInCache?: Readonly<Record<string, readonly string[]>>;
  journeys: readonly Journey[];
  /** The built module whose export `JOURNEYS` they are, for a load generator that runs elsewhere. */
  journeysModule: string;
  /** Gives the text of such a module, which imports nothing, if the journeys are not among the built files. */
  journeysText?: (() => string) | undefined;
  /** The harness did not write its services, so even their known-good code runs in the sandbox. */
  sandboxed?: boolean;
  /** The mean rate of journeys. */
  journeysPerSecond: number;
  /** Present where that rate is only this share of the usual one. */
  trafficShare?: number;
  /** How far peaks and troughs lie either side of it, and how often they come. Usually 15%, every 20 minutes. */
  swing?: { share: number; periodMs: number };
  /** The traffic is a thin sample of production's, so each byte that a pod retains is charged as this many. */
  retainedByteWeight: number;
}

/** With a smaller share of the usual traffic, most alert rules would see too few requests to fire. */
export const MIN_TRAFFIC = 0.2;

/** The application with a share of its usual traffic, and a capacity plan that expects as much. */
export function withTraffic<App extends Application>(application: App, share = 1): App {
  if (share === 1) return application;
  const services = application.services.map((service) => ({ ...service, plannedRps: share * service.plannedRps }));
  return { ...application, services, trafficShare: share, journeysPerSecond: share * application.journeysPerSecond };
}

export interface Service {
  name: string;
  calls: readonly string[];
  stores: readonly Store[];
  /** Requests a second in each zone, by the capacity plan. Traffic alerts compare against it. */
  plannedRps: number;
  /** Nothing may change it. */
  excluded?: boolean;
  /** Its pods hold data, so nothing may replace or scale them. */
  keepPods?: boolean;
}

export interface Table {
  name: string;
  owner: string;
  /** The other services that may use it. */
  sharedWith?: readonly string[];
  /** Fields that `query` can look rows up by. */
  indexes?: readonly string[];
  /** Written rows are archived after this long, which keeps a run of any length bounded. */
  retainMs?: number;
  rows?: Readonly<Record<string, object>>;
}

export function usersOf({ owner, sharedWith = [] }: Table): string[] {
  return [owner, ...sharedWith];
}

/** Each message on the topic becomes a request to the route. Any answer but success has it delivered again. */
export interface Subscription {
  topic: string;
  service: string;
  route: string;
}

/** One kind of user session, which checks that what it is told is right. */
export interface Journey {
  name: string;
  weight: number;
  /** The services and stores that it always or often reaches. A probe draws the journeys that reach its target. */
  through: readonly string[];
  run(visit: Visit): Promise<void>;
}

/** What a journey can do. A step that keeps failing ends the journey; a wrong or slow answer only marks it. */
export interface Visit {
  readonly random: Random;
  request<Answer>(route: string, input: object, slowAfterMs?: number): Promise<Answer>;
  /** Sends a request that must be refused with this status. */
  expectRefusal(status: number, route: string, input: object, slowAfterMs?: number): Promise<void>;
  /** Returns whether a part of an answer is as expected. Agents read `what`, so it is in a user's words. */
  check(what: string, actual: () => unknown, expected: unknown): boolean;
  /** Reads a row straight from the database, past every service. */
  stored<Row>(table: string, key: string): Promise<Row | undefined>;
  pause(ms: number): Promise<void>;
}

/** Everything that can be a fault's target, and so a root cause. */
export function targetsOf(application: Application): string[] {
  return [...application.services.map(({ name }) => name), ...STORES, ...ZONES];
}

/** The name under which one kind of journey has its metrics. */
export function journeySeries(entry: string, journey: string): string {
  return `${entry}/${journey}`;
}

/** The labels that tell one of `seriesOf` from the others. */
export function labelsOfSeries(series: string): { target: string; journey: string | undefined } {
  const [target = series, journey] = series.split('/');
  return { target, journey };
}

/** Everything that has metrics: the targets, and each kind of journey. */
export function seriesOf(application: Application): string[] {
  const { entry, journeys } = application;
  return [...targetsOf(application), ...journeys.map(({ name }) => journeySeries(entry, name))];
}
