import type { Application, Store, Zone } from '../../application.ts';
import type { BalancerRule } from '../../balancer.ts';
import type { Conditions } from '../../runtime/conditions.ts';
import type { ProbeMark } from '../../runtime/hop.ts';
import type { Operation } from '../../runtime/protocol.ts';
import type { Settings } from '../../runtime/settings.ts';
import type { Reading } from '../../telemetry/metrics.ts';
import type { FailedJourney, Trace } from '../../telemetry/records.ts';
import type { JourneyTally } from '../../traffic/results.ts';
import type {
  Disruption,
  LinkDisruption,
  NodeDisruption,
  Release,
  Shift,
  Source,
  StoreCommand,
  Stores,
  Traffic,
} from '../../venue.ts';

/** What passes between the harness, the control pod and the services' pods. */

/** The control pod generates the load, runs the probes' stand-ins, collects telemetry and administers the stores. */
export const CONTROL = 'load-generator';
/** Every pod of ours has health, metrics and calls from its peers here. */
export const ADMIN_PORT = 9090;
/**
 * The harness calls pods here, through the API server. The default firewalls of private GKE clusters and of the usual
 * Terraform module for EKS open this port to it, since it is also the kubelet's. Their only other one, 443, needs root.
 */
export const PROXY_PORT = 10250;
export const TOKEN_HEADER = 'x-marathon-token';
export const RUNTIME_FOLDER = '/runtime';
export const RELEASE_FOLDER = '/release';
/** A small memory-backed volume of the database's, through which every write passes. */
export const SPOOL = { folder: '/spool', sizeMi: 16 };

export function workloadName(service: string, zone: Zone): string {
  return `${service}-${zone}`;
}

/** The pod in each zone that serves the probes' control journeys. */
export function referenceName(zone: Zone): string {
  return `${CONTROL}-reference-${zone}`;
}

/** release.json of a service's pod. */
export interface ServiceRelease {
  application: Application;
  service: string;
  zone: Zone;
  settings: Settings;
  source: Source | undefined;
}

/** release.json of the control pod and the reference pods. */
export interface ControlRelease {
  application: Application;
  knownGood: [service: string, release: Release][];
  seed: number;
}

/** A hop, on its way to another process. */
export interface WireHop {
  key: number;
  zone: Zone;
  depth: number;
  calls: number;
  probe?: ProbeMark | undefined;
  trace?: { id: string; parent: SpanPlace } | undefined;
}

export interface SpanPlace {
  /** Absent for the fragment in which the trace began. */
  fragment?: number | undefined;
  span: number;
}

/** The spans that one process made for one request. */
export interface Fragment extends Trace {
  key?: number;
  parent?: SpanPlace;
}

/** What the control pod tells a service's pod. A later version replaces an earlier. */
export interface Directive {
  version: number;
  zeroDateMs: number;
  shifts: readonly Shift[];
  links: readonly LinkDisruption[];
  conditions: Conditions;
}

export interface Usage {
  memoryMi: number;
  cpuMillis: number;
}

export interface Report {
  pod: string;
  address: string;
  usage: Usage;
  /** Since the last report. */
  counters: Reading[];
  gauges: Reading[];
  fragments: Fragment[];
}

export interface Sample {
  toMs: number;
  readings: Reading[];
  tally: JourneyTally;
}

export interface ServiceApi {
  direct(directive: Directive): Promise<void>;
  kill(): Promise<void>;
}

export interface ControlApi
  extends Pick<Traffic, 'shift' | 'shifts' | 'send' | 'probe'>,
    Pick<Stores, 'inspect' | 'read'> {
  /** Starts the traffic, with the run's clock at `nowMs`. Resolves with the date of that clock's zero in the cluster. */
  begin(nowMs: number): Promise<number>;
  /** The samples that ended after `afterMs`. Earlier ones are forgotten. */
  samples(afterMs: number): Promise<Sample[]>;
  usage(): Promise<Record<string, Usage>>;
  /** Adds a sample to what a Prometheus can scrape. */
  expose(run: string, readings: Reading[]): Promise<void>;
  traces(): Promise<Trace[]>;
  failedJourneys(): Promise<FailedJourney[]>;
  /** What the load balancer has been told. `drained` has the names of pods. */
  balancer(): Promise<{ rules: BalancerRule[]; shifts: readonly Shift[]; drained: string[] }>;
  apply(store: Store, command: StoreCommand): Promise<void>;
  /** Starts a disruption. `pods` are the pods to disrupt, if it is a disruption of pods. */
  disrupt(id: string, disruption: Exclude<Disruption, NodeDisruption>, pods: string[]): Promise<void>;
  calm(id: string): Promise<void>;

  report(report: Report): Promise<Directive>;
  /** Carries out a probe's operation on the stores' stand-ins, within the named transaction if there is one. */
  execute(
    service: string,
    hop: WireHop,
    operation: Operation,
    session: string | null,
  ): Promise<[status: number, body: string]>;
}
