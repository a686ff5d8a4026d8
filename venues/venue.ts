import type { Observable } from 'rxjs';
import type { Clock } from '../common/clock.ts';
import type { Application, Store, Zone } from './application.ts';
import type { Backends } from './backends.ts';
import type { Balancer, BalancerRule } from './balancer.ts';
import type { Capabilities } from './capabilities.ts';
import type { DataScope } from './runtime/hop.ts';
import type { Settings } from './runtime/settings.ts';
import type { AlertChange } from './telemetry/alerts.ts';
import type { MetricReader } from './telemetry/metrics.ts';
import type { ClusterEvent, FailedJourney, LogLine, ReplacedPod, Trace } from './telemetry/records.ts';
import type { Scrapes } from './telemetry/scrapes.ts';
import type { JourneyTally, ProbeResult } from './traffic/results.ts';

/**
 * Where an application runs. Faults, tools and probes use only this interface. Every request to a venue is plain data,
 * so that it can be recorded before it is carried out.
 */
export interface Venue {
  /** Does whatever takes real time, before the run's clock starts. */
  prepare(signal?: AbortSignal): Promise<void>;
  /** Resolves once every service is serving, with the traffic flowing. */
  start(): Promise<void>;
  /**
   * Removes everything that the venue created, even if `prepare` failed part-way. It is called once the run's clock has
   * stopped.
   */
  stop(): Promise<void>;
  readonly capabilities: Capabilities;
  /** Whether the pods share real machines, so that a request can be slow without any fault. */
  readonly noisyTiming: boolean;
  /** The world's calendar date when the run's clock read zero. It is known once `start` has resolved. */
  startDateMs(this: void): number;
  readonly workloads: Workloads;
  readonly balancer: Balancer;
  readonly stores: Stores;
  readonly telemetry: Telemetry;
  readonly traffic: Traffic;
  readonly disruptions: Disruptions;
  readonly backends?: Backends;
  /** Present where no API server keeps the deployments, so that their Kubernetes objects can be built. */
  modelledDeployments?(this: void): ModelledDeployment[];
}

/** The arguments that every venue is created with. */
export interface VenueSetup {
  application: Application;
  /** What runs at the start, and what probes take for known-good. */
  releases: ReadonlyMap<string, Release>;
  clock: Clock;
  seed: number;
}

/** One version of a service. */
export interface Release {
  /** The id of the deploy that made this release. */
  revision: string;
  settings: Readonly<Record<Zone, Settings>>;
  /** Absent for an application that comes as images. */
  source?: Source;
}

export interface Source {
  files: Readonly<Record<string, string>>;
  entry: string;
  /** No agent or fault pack has edited it, so it may run outside the sandbox unless the application is `sandboxed`. */
  trusted: boolean;
}

/**
 * A service has one workload in each zone. A rollout starts new pods beside the old, and retires the old when the new
 * are ready or after 15 s, whichever is first. It resolves then, with whether they were ready.
 */
export interface Workloads {
  list(): Promise<Workload[]>;
  /** Rolls the zones whose source or settings change. */
  deploy(service: string, release: Release): Promise<boolean>;
  restart(service: string, zone?: Zone): Promise<boolean>;
  scale(service: string, replicasPerZone: number): Promise<boolean>;
}

export interface Workload {
  service: string;
  zone: Zone;
  revision: string;
  replicas: number;
  settings: Settings;
  pods: PodStatus[];
}

export type PodPhase =
  'Pending' | 'ContainerCreating' | 'ErrImagePull' | 'ImagePullBackOff' | 'Running' | 'CrashLoopBackOff';

export interface PodStatus {
  name: string;
  revision: string;
  status: PodPhase;
  ready: boolean;
  restarts: number;
  createdMs: number;
  memoryMi: number;
  cpuMillis: number;
  lastTermination?: Termination;
}

export interface Termination {
  reason: 'OOMKilled' | 'Error';
  exitCode: number;
  atMs: number;
}

/** What a cluster's controllers and kubelets would know of a workload. */
export interface ModelledDeployment {
  service: string;
  zone: Zone;
  replicas: number;
  /** Counts the changes of its desired state. */
  generation: number;
  /** When its desired state was last set. */
  scaledMs: number;
  /** The latest rollout removed the old pods although the new ones were not ready. */
  retiredOld: boolean;
  /** All the pods of the latest rollout have been ready at once, whatever has become of them since. */
  completed: boolean;
  /** The latest few, oldest first. The last is the present one. */
  replicaSets: ModelledReplicaSet[];
}

export interface ModelledReplicaSet {
  name: string;
  /** Counts restarts and deploys, from 0. */
  rollout: number;
  release: Release;
  createdMs: number;
  pods: ModelledPod[];
}

export interface ModelledPod extends PodStatus {
  /** Counts the pods of its deployment. */
  serial: number;
  scheduledMs: number;
  /** When its latest container started, and when the one that ended last had. */
  startedMs: number;
  lastStartedMs: number;
  readinessChangedMs: number;
  /** How long the kubelet waits before the pending restart. */
  waitMs: number;
  /** Present while it is shutting down. */
  deletedMs?: number | undefined;
}

export interface Stores {
  inspect(store: Store): Promise<StoreStatus>;
  /** Users' data, in the order of its keys, or dead letters, oldest first. It rejects as `apply` does. */
  read(range: DataRange): Promise<StoredItem[]>;
  /** Rejects with a `StoreCommandError` if the store has no such command, setting, session, index or topic. */
  apply(store: Store, command: StoreCommand): Promise<void>;
}

export class StoreCommandError extends Error {}

export type StoreSetting = string | number | boolean;

export type StoreCommand =
  | { action: 'grant' | 'revoke' | 'renew_credential' | 'expire_credential'; service: string }
  | { action: 'set'; setting: string; value: StoreSetting }
  | { action: 'open_session'; session: ForeignSession }
  | { action: 'terminate_session'; session: number }
  | { action: 'create_index' | 'drop_index'; table: string; index: string }
  | { action: 'pause' | 'resume'; topic: string }
  /** Delivers a consumer's dead letters again. */
  | { action: 'redrive'; topic: string; service: string }
  /** Deletes the entries of a service's cache whose keys start with the prefix. */
  | { action: 'evict'; service: string; prefix: string }
  /** Gives the rows whose keys start with the prefix their seed values again. Rows with no seed stay as they are. */
  | { action: 'restore_rows'; table: string; prefix: string }
  /** Takes up this share of the store's space with temporary data, until `reclaim_space`. */
  | { action: 'fill'; share: number }
  | { action: 'reclaim_space' };

/** A part of what the stores hold. */
export type DataRange =
  | { store: 'db'; table: string; prefix: string }
  | { store: 'cache'; service: string; prefix: string }
  | { store: 'queue'; topic: string; service: string };

/** A row, a cache entry or a dead letter. Values are JSON. */
export interface StoredItem {
  key: string;
  /** Absent for a seed row that has been deleted. */
  value?: string | undefined;
  /** A row's seed value, if it has one. */
  seed?: string | undefined;
  /** How much longer a cache entry lasts. */
  ttlMs?: number;
  /** When a dead letter's last delivery failed, and the consumer's answer. */
  failure?: { atMs: number; status: number; body: string };
}

/** A client of a store that is not one of the application's services. */
export interface ForeignSession {
  id: number;
  client: string;
  statement: string;
  locksTable?: string;
  /** The share of the store's time that it takes. With neither a load nor a lock, it disturbs nobody. */
  load?: number;
}

export interface StoreStatus {
  settings: Record<string, StoreSetting>;
  space: { usedMb: number; temporaryMb: number; limitMb: number };
  roles: { service: string; granted: boolean; credential: 'valid' | 'expired' }[];
  sessions: { id: number; client: string; statement: string; ageMs: number; blocking: number }[];
  tables?: { name: string; owner: string; rows: number; indexes: string[]; sequentialScansOn: string[] }[];
  topics?: { topic: string; consumer: string; paused: boolean; depth: number; deadLetters: number }[];
}

/** What an agent can observe. A probe's requests never appear in it. */
export interface Telemetry {
  readonly metrics: MetricReader;
  /** Absent if the pods do not expose the harness's metrics, as those of a user's application do not. */
  readonly scrapes?: Scrapes;
  readonly alerts$: Observable<AlertChange>;
  /** Oldest first. `previous` reads each pod's last terminated container. */
  logs(target: string, options?: { zone?: Zone; previous?: boolean }): Promise<LogLine[]>;
  /** A service's latest replaced pods, with their logs, in the order in which they were replaced. */
  replacedPods(service: string, zone?: Zone): Promise<ReplacedPod[]>;
  /** A bounded sample of recent traces, oldest first, in which failed and slow ones are kept longer. */
  traces(): Promise<Trace[]>;
  /** A few recent examples of each way in which user journeys went wrong, oldest first. `traces` has their traces. */
  failedJourneys(): Promise<FailedJourney[]>;
  events(): Promise<ClusterEvent[]>;
}

export interface Traffic {
  /** User journeys, counted every 10 s. */
  readonly journeys$: Observable<JourneyTally>;
  /** Requests stay in their caller's zone unless a shift says otherwise. A shift replaces the last of its scope. */
  shift(shift: Shift): Promise<void>;
  shifts(): Promise<Shift[]>;
  /** Sends one request, as a user of that service would. */
  send(
    request: DirectRequest,
  ): Promise<{ status: number; body: string; durationMs: number; traceId?: string | undefined }>;
  /** Runs one journey, on data of its own, in which only the target is live and everything else is known-good. */
  probe(journey: ProbeJourney): Promise<ProbeResult>;
}

export interface Shift {
  /** Absent for every service at once. */
  service?: string;
  awayFrom: Zone;
  untilMs: number;
}

export interface DirectRequest {
  service: string;
  zone: Zone;
  route: string;
  input: unknown;
}

export interface ProbeJourney {
  /** Absent for a journey on which everything is known-good. */
  target: string | undefined;
  /** A second service that is live. */
  alsoLive?: string | undefined;
  journey: string;
  /** Absent for a journey whose requests go to either zone, as a user's do. */
  zone?: Zone | undefined;
  /** Seeds the journey's random draws. */
  key: number;
  /** This service reads what users have left in its tables and its cache. What it writes reaches no user. */
  usersDataFor?: string | undefined;
  /** Narrows that to one table, or to one part of the cache. */
  usersDataIn?: DataScope | undefined;
  /** In the embedded venue: if the journey succeeds, what it wrote to that part does reach the users. */
  keepsWrites?: boolean | undefined;
  /** It follows a shift of a whole zone, besides the shifts that were made for its target. */
  followsZoneShift?: boolean | undefined;
  /** Its requests get a worker and a database connection even if all are in use. */
  skipsQueues?: boolean | undefined;
}

export interface Disruptions {
  /** Resolves with an id for `stop`. */
  start(disruption: Disruption): Promise<string>;
  /** Stopping twice is harmless. */
  stop(id: string): Promise<void>;
}

/**
 * Something done to the pods that a service now has in a zone. It outlasts their containers. If it comes from their
 * nodes, it also strikes the pods that replace them.
 */
export type PodDisruption = { service: string; zone: Zone; fromNodes?: boolean } & (
  | { kind: 'freeze' }
  | { kind: 'kill'; everyMs: number }
  /** Another process wants this many times the pod's CPU limit. */
  | { kind: 'cpu'; shareOfLimit: number }
  /** Another process holds memory, up to this share of the pod's limit in all. */
  | { kind: 'memory'; shareOfLimit: number }
  | { kind: 'clock'; offsetMs: number }
  | { kind: 'dns' }
  | { kind: 'drain' }
);

/** Something wrong on the way into a service's pods in a zone or, with no service, into the whole zone. */
export type LinkDisruption =
  | BalancerRule
  | ({ service?: string; zone: Zone } & (
      | { kind: 'delay'; delayMs: number }
      | { kind: 'loss'; share: number }
      | Jitter
    ));

/** The everyday unevenness of a network: some requests are late by up to `lateMs`, and a few are reset. Probes are spared. */
export interface Jitter {
  kind: 'jitter';
  lateShare: number;
  lateMs: number;
  resetShare: number;
}

export function isOnLink(disruption: Disruption): disruption is LinkDisruption {
  return ['delay', 'loss', 'jitter', 'misroute', 'revocation'].includes(disruption.kind);
}

export interface RepeatedRequest extends DirectRequest {
  /** A text field of the input that gets a running number, so that no cache has the answer. */
  numbered?: string | undefined;
}

/** Clients that are not users: a steady stream of requests, or devices that poll and try again as soon as they fail. */
export type ClientDisruption = RepeatedRequest &
  ({ kind: 'requests'; perSecond: number } | { kind: 'pollers'; clients: number; everyMs: number; timeoutMs: number });

/** The zone's nodes are relabelled so that a service's pods fit none, and its pods there are evicted. */
export interface NodeDisruption {
  kind: 'nodes';
  service: string;
  zone: Zone;
}

export type Disruption = PodDisruption | LinkDisruption | NodeDisruption | ClientDisruption;
